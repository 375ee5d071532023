def solution(n):
    board = [[0] * n for _ in range(n)]
    y, x, dy, dx = 0, 0, 1, 0
    for value in range(1, n * n + 1):
        board[y][x] = value
        if not (0 <= y + dy < n and 0 <= x + dx < n) or board[y + dy][x + dx]:
            dy, dx = -dx, dy
        y, x = y + dy, x + dx
    return [v for line in board for v in line]
