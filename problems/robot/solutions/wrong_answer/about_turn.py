# Mistake: an about-turn is one step of cost 2, so the plain queue is no longer in order of cost.
from collections import deque

STEP = {1: (0, 1), 2: (0, -1), 3: (1, 0), 4: (-1, 0)}
OPPOSITE = {1: 2, 2: 1, 3: 4, 4: 3}

rows, columns = map(int, input().split())
grid = [input().split() for _ in range(rows)]
start = tuple(map(int, input().split()))
goal = tuple(map(int, input().split()))

cost = {start: 0}
queue = deque([start])
while goal not in cost:
    pose = row, column, facing = queue.popleft()
    options = []
    for k in (1, 2, 3):
        r, c = row + STEP[facing][0] * k, column + STEP[facing][1] * k
        if not (1 <= r <= rows and 1 <= c <= columns) or grid[r - 1][c - 1] == "1":
            break
        options.append(((r, c, facing), 1))
    for turned in STEP:
        options.append(((row, column, turned), 2 if turned == OPPOSITE[facing] else 1))
    for option, price in options:
        if option not in cost:
            cost[option] = cost[pose] + price
            queue.append(option)
print(cost[goal])
