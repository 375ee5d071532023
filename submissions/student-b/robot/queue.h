#ifndef QUEUE_H
#define QUEUE_H

typedef struct {
    int y, x, dir, count;
} State;

/* Adds the state unless its position and direction were added before. */
void push_once(State state);
State pop(void);

#endif
