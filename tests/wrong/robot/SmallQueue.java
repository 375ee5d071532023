// Mistake: the queue has room for each of 10,000 cells, but a cell has four poses.
import java.util.Scanner;

public class SmallQueue {
    static int[] DOWN = {0, 0, 0, 1, -1}, RIGHT = {0, 1, -1, 0, 0};
    static int[][] queue = new int[100 * 100][];
    static boolean[][][] seen = new boolean[101][101][5];
    static int head, tail;

    static void push(int r, int c, int d, int commands) {
        if (!seen[r][c][d]) queue[tail++] = new int[] {r, c, d, commands};
        seen[r][c][d] = true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int m = in.nextInt(), n = in.nextInt();
        boolean[][] free = new boolean[m + 2][n + 2];
        for (int r = 1; r <= m; r++)
            for (int c = 1; c <= n; c++) free[r][c] = in.nextInt() == 0;
        push(in.nextInt(), in.nextInt(), in.nextInt(), 0);
        int goalR = in.nextInt(), goalC = in.nextInt(), goalD = in.nextInt();
        while (true) {
            int[] pose = queue[head++];
            int r = pose[0], c = pose[1], d = pose[2];
            if (r == goalR && c == goalC && d == goalD) break;
            for (int k = 1; k <= 3 && free[r + k * DOWN[d]][c + k * RIGHT[d]]; k++)
                push(r + k * DOWN[d], c + k * RIGHT[d], d, pose[3] + 1);
            push(r, c, d <= 2 ? 3 : 1, pose[3] + 1);
            push(r, c, d <= 2 ? 4 : 2, pose[3] + 1);
        }
        System.out.println(queue[head - 1][3]);
    }
}
