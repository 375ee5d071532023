// Fills the four borders of what is still empty, then moves each border inward.
public class Borders {
    public int[] solution(int n) {
        int number = 0;
        int[][] cells = new int[n][n];
        for (int low = 0, high = n - 1; low <= high; low++, high--) {
            for (int row = low; row <= high; row++) cells[row][low] = ++number;
            for (int column = low + 1; column <= high; column++) cells[high][column] = ++number;
            for (int row = high - 1; row >= low; row--) cells[row][high] = ++number;
            for (int column = high - 1; column > low; column--) cells[low][column] = ++number;
        }
        int[] joined = new int[n * n];
        for (int row = 0; row < n; row++) System.arraycopy(cells[row], 0, joined, row * n, n);
        return joined;
    }
}
