// Fills the four borders of what is still empty, then moves each border inward.
import java.util.Scanner;
import java.util.StringJoiner;

public class Borders {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt(), number = 0;
        int[][] cells = new int[n][n];
        for (int low = 0, high = n - 1; low <= high; low++, high--) {
            for (int row = low; row <= high; row++) cells[row][low] = ++number;
            for (int column = low + 1; column <= high; column++) cells[high][column] = ++number;
            for (int row = high - 1; row >= low; row--) cells[row][high] = ++number;
            for (int column = high - 1; column > low; column--) cells[low][column] = ++number;
        }
        StringJoiner json = new StringJoiner(",", "[", "]");
        for (int[] row : cells) for (int cell : row) json.add(String.valueOf(cell));
        System.out.println(json);
    }
}
