# Mistake: never enters a cell twice, whichever way the robot faced there.
from collections import deque

STEP = {1: (0, 1), 2: (0, -1), 3: (1, 0), 4: (-1, 0)}
m, n = map(int, input().split())
grid = [input().split() for _ in range(m)]
start, goal = (tuple(map(int, input().split())) for _ in range(2))
cost, entered, queue = {start: 0}, {start[:2]}, deque([start])
while queue:
    pose = r, c, d = queue.popleft()
    options = [(r, c, to) for to in ((3, 4) if d <= 2 else (1, 2))]
    for k in (1, 2, 3):
        y, x = r + k * STEP[d][0], c + k * STEP[d][1]
        if not (1 <= y <= m and 1 <= x <= n) or grid[y - 1][x - 1] == "1":
            break
        if (y, x) not in entered:
            entered.add((y, x))
            options.append((y, x, d))
    for option in options:
        if option not in cost:
            cost[option] = cost[pose] + 1
            queue.append(option)
print(cost[goal])
