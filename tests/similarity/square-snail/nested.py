def surround(inner, first, side):
    last = first + 4 * side - 5
    top = [first] + list(range(last, last - side + 1, -1))
    middle = [[first + k] + row + [top[-1] - k] for k, row in enumerate(inner, 1)]
    bottom = list(range(first + side - 1, first + 2 * side - 1))
    return [top, *middle, bottom]
def solve(n):
    square = [[n * n]] if n % 2 else []
    for side in range(len(square) + 2, n + 1, 2):
        square = surround(square, n * n - side * side + 1, side)
    return square
print("[", end="")
print(*(v for row in solve(int(input())) for v in row), sep=",", end="]\n")
