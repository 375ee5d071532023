# Computes each cell from its ring and its distance along that ring from the top corner.
def number(n, row, column):
    ring = min(column, row - column, n - 1 - row)
    side = n - 3 * ring
    down, right = row - 2 * ring, column - ring
    place = down + right if right == 0 or down == side - 1 else 3 * (side - 1) - down
    return (n * (n + 1) - side * (side + 1)) // 2 + place + 1


def solution(n):
    return [number(n, row, column) for row in range(n) for column in range(row + 1)]
