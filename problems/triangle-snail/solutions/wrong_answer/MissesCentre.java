// Mistake: each side stops short of its last corner, so a ring of one cell is never filled.
import java.util.Scanner;
import java.util.StringJoiner;

public class MissesCentre {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt(), number = 0;
        int[][] cells = new int[n][n];
        for (int ring = 0; 3 * ring < n; ring++) {
            int row = 2 * ring, column = ring, steps = n - 3 * ring - 1;
            for (int i = 0; i < steps; i++) cells[row++][column] = ++number;
            for (int i = 0; i < steps; i++) cells[row][column++] = ++number;
            for (int i = 0; i < steps; i++) cells[row--][column--] = ++number;
        }
        StringJoiner json = new StringJoiner(",", "[", "]");
        for (int row = 0; row < n; row++)
            for (int column = 0; column <= row; column++) json.add(String.valueOf(cells[row][column]));
        System.out.println(json);
    }
}
