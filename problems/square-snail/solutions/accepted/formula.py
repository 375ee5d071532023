# Computes each cell from its ring and its distance to that ring's top left corner.
def number(n, row, column):
    ring = min(row, column, n - 1 - row, n - 1 - column)
    side = n - 2 * ring
    distance = row + column - 2 * ring
    place = distance if row >= column else 4 * (side - 1) - distance
    return n * n - side * side + place + 1


def solution(n):
    return [number(n, row, column) for row in range(n) for column in range(n)]
