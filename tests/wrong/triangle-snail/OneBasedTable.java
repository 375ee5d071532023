// Mistake: counts rows from 1 in a table of 1,000, so the largest n runs past its end.
public class OneBasedTable {
    public int[] solution(int n) {
        int[][] table = new int[1000][1000];
        int r = 0, c = 1, number = 0;
        for (int leg = 0; leg < n; leg++)
            for (int i = leg; i < n; i++) {
                if (leg % 3 == 0) r++;
                else if (leg % 3 == 1) c++;
                else { r--; c--; }
                table[r][c] = ++number;
            }
        int[] cells = new int[number];
        int at = 0;
        for (r = 1; r <= n; r++)
            for (c = 1; c <= r; c++) cells[at++] = table[r][c];
        return cells;
    }
}
