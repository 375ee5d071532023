// Dijkstra's algorithm, whose priority queue makes an about-turn of cost 2 safe.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.PriorityQueue;

public class Dijkstra {
    static final int[] DOWN = {0, 0, 1, -1}, RIGHT = {1, -1, 0, 0};
    static final StreamTokenizer INPUT =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        INPUT.nextToken();
        return (int) INPUT.nval;
    }

    /** Packs a pose below its cost, so that cheaper entries sort first. */
    static int entry(int cost, int row, int column, int facing) {
        return cost << 16 | row << 9 | column << 2 | facing;
    }

    public static void main(String[] args) throws IOException {
        int rows = next(), columns = next();
        boolean[][] free = new boolean[rows + 2][columns + 2];
        for (int row = 1; row <= rows; row++)
            for (int column = 1; column <= columns; column++) free[row][column] = next() == 0;
        PriorityQueue<Integer> queue = new PriorityQueue<>();
        queue.add(entry(0, next(), next(), next() - 1));
        int goal = entry(0, next(), next(), next() - 1);

        boolean[] settled = new boolean[1 << 16];
        while ((queue.peek() & 0xffff) != goal) {
            int top = queue.poll(), cost = top >> 16, pose = top & 0xffff;
            if (settled[pose]) continue;
            settled[pose] = true;
            int row = pose >> 9, column = pose >> 2 & 127, facing = pose & 3;
            for (int turned = 0; turned < 4; turned++) {
                if (settled[entry(0, row, column, turned)]) continue;
                queue.add(entry(cost + (turned == (facing ^ 1) ? 2 : 1), row, column, turned));
            }
            for (int k = 1; k <= 3; k++) {
                row += DOWN[facing];
                column += RIGHT[facing];
                if (!free[row][column]) break;
                queue.add(entry(cost + 1, row, column, facing));
            }
        }
        System.out.println(queue.peek() >> 16);
    }
}
