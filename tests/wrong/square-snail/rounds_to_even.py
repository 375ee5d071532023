# Mistake: counts rings with round(n / 2), which rounds halves to even and so may lose the centre.
def solution(n):
    table = [[0] * n for _ in range(n)]
    number = 0
    for ring in range(round(n / 2)):
        r = c = ring
        table[r][c] = number + 1
        for down, right in (1, 0), (0, 1), (-1, 0), (0, -1):
            for _ in range(n - 1 - 2 * ring):
                number += 1
                table[r][c] = number
                r, c = r + down, c + right
    return [cell for row in table for cell in row]
