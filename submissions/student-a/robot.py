from collections import deque

m, n = map(int, input().split())
board = [list(map(int, input().split())) for _ in range(m)]
sy, sx, sd = (int(v) - 1 for v in input().split())
gy, gx, gd = (int(v) - 1 for v in input().split())
dy = [0, 0, 1, -1]
dx = [1, -1, 0, 0]

visited = {(sy, sx, sd)}
q = deque([(sy, sx, sd, 0)])
while q:
    y, x, d, count = q.popleft()
    if (y, x, d) == (gy, gx, gd):
        print(count)
        break
    for k in range(1, 4):
        ny, nx = y + dy[d] * k, x + dx[d] * k
        if ny < 0 or ny >= m or nx < 0 or nx >= n or board[ny][nx]:
            break
        if (ny, nx, d) not in visited:
            visited.add((ny, nx, d))
            q.append((ny, nx, d, count + 1))
    for nd in range(4):
        if (y, x, nd) not in visited:
            visited.add((y, x, nd))
            # turning around takes two commands
            q.append((y, x, nd, count + (2 if nd == d ^ 1 else 1)))
