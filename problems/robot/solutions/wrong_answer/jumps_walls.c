// Mistake: checks only the cell where a move ends, so the robot jumps over walls.
#include <stdio.h>

struct pose { int row, column, facing; };

static const int DOWN[] = {0, 0, 0, 1, -1}, RIGHT[] = {0, 1, -1, 0, 0};
static int blocked[101][101], level[101][101][5], queued;
static struct pose queue[40000];

static void visit(int row, int column, int facing, int new_level) {
    if (level[row][column][facing]) return;
    level[row][column][facing] = new_level;
    queue[queued++] = (struct pose){row, column, facing};
}

int main(void) {
    int rows, columns;
    struct pose start, goal;
    if (scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= columns; column++)
            if (scanf("%d", &blocked[row][column]) != 1) return 1;
    if (scanf("%d %d %d", &start.row, &start.column, &start.facing) != 3) return 1;
    if (scanf("%d %d %d", &goal.row, &goal.column, &goal.facing) != 3) return 1;

    visit(start.row, start.column, start.facing, 1);
    for (int i = 0; i < queued; i++) {
        struct pose at = queue[i];
        int next = level[at.row][at.column][at.facing] + 1;
        for (int k = 1; k <= 3; k++) {
            int row = at.row + DOWN[at.facing] * k, column = at.column + RIGHT[at.facing] * k;
            if (row < 1 || row > rows || column < 1 || column > columns) break;
            if (!blocked[row][column]) visit(row, column, at.facing, next);
        }
        visit(at.row, at.column, at.facing <= 2 ? 3 : 1, next);
        visit(at.row, at.column, at.facing <= 2 ? 4 : 2, next);
    }
    printf("%d\n", level[goal.row][goal.column][goal.facing] - 1);
    return 0;
}
