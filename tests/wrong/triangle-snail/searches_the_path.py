# Mistake: finds each cell's number by searching the whole path, in time that grows as n to the fourth.
def solution(n):
    path, r, c = [], -1, 0
    for leg in range(n):
        down, right = ((1, 0), (0, 1), (-1, -1))[leg % 3]
        for _ in range(n - leg):
            r, c = r + down, c + right
            path.append((r, c))
    return [path.index((r, c)) + 1 for r in range(n) for c in range(r + 1)]
