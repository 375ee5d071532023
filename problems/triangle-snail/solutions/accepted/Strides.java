// Moves through the joined rows directly: a step down or up skips as many cells as a row holds.
public class Strides {
    public int[] solution(int n) {
        int[] cells = new int[n * (n + 1) / 2];
        int at = 0, width = 0, number = 0;
        for (int leg = 0; leg < n; leg++)
            for (int i = leg; i < n; i++) {
                if (leg % 3 == 0) at += width++;
                else if (leg % 3 == 1) at++;
                else at -= width--;
                cells[at] = ++number;
            }
        return cells;
    }
}
