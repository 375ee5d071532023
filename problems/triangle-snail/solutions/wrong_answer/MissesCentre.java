// Mistake: each side stops short of its last corner, so a ring of one cell is never filled.
public class MissesCentre {
    public int[] solution(int n) {
        int number = 0;
        int[][] cells = new int[n][n];
        for (int ring = 0; 3 * ring < n; ring++) {
            int row = 2 * ring, column = ring, steps = n - 3 * ring - 1;
            for (int i = 0; i < steps; i++) cells[row++][column] = ++number;
            for (int i = 0; i < steps; i++) cells[row][column++] = ++number;
            for (int i = 0; i < steps; i++) cells[row--][column--] = ++number;
        }
        int[] joined = new int[n * (n + 1) / 2];
        for (int row = 0; row < n; row++)
            System.arraycopy(cells[row], 0, joined, row * (row + 1) / 2, row + 1);
        return joined;
    }
}
