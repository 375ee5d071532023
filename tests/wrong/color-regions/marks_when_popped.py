# Mistake: marks a cell when it leaves the queue, so it is queued once for every shortest path.
from collections import deque


def count(picture):
    seen, regions = set(), 0
    for start in ((r, c) for r in range(n) for c in range(n)):
        if start in seen:
            continue
        regions += 1
        queue = deque([start])
        while queue:
            r, c = queue.popleft()
            seen.add((r, c))
            for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
                if 0 <= y < n and 0 <= x < n and (y, x) not in seen and picture[y][x] == picture[r][c]:
                    queue.append((y, x))
    return regions


n = int(input())
rows = [input() for _ in range(n)]
print(count(rows), count([row.replace("G", "R") for row in rows]))
