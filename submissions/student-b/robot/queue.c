#include "queue.h"

static State items[100 * 100 * 4];
static char added[101][101][5];
static int head, tail;

void push_once(State state) {
    if (added[state.y][state.x][state.dir]) return;
    added[state.y][state.x][state.dir] = 1;
    items[tail++] = state;
}

State pop(void) { return items[head++]; }
