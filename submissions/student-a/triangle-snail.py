def solution(n):
    board = [[0] * (i + 1) for i in range(n)]
    y, x, value = -1, 0, 1
    for turn in range(n):
        dy, dx = [(1, 0), (0, 1), (-1, -1)][turn % 3]
        for _ in range(n - turn):
            y, x = y + dy, x + dx
            board[y][x] = value
            value += 1
    return [v for line in board for v in line]
