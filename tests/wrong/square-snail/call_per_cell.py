# Mistake: recurses once per cell, and Python's default limit is 1,000 calls.
def solution(n):
    cells = [0] * (n * n)

    def write(r, c, down, right, number):
        cells[r * n + c] = number
        if number == n * n:
            return
        y, x = r + down, c + right
        if not (0 <= y < n and 0 <= x < n) or cells[y * n + x]:
            down, right = -right, down
        write(r + down, c + right, down, right, number + 1)

    write(0, 0, 1, 0, 1)
    return cells
