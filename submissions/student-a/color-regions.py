n = int(input())
board = [input() for _ in range(n)]


def count(groups):
    total = 0
    for group in groups:
        left = {(y, x) for y in range(n) for x in range(n) if board[y][x] in group}
        while left:
            total += 1
            todo = [left.pop()]
            for y, x in todo:
                for near in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
                    if near in left:
                        left.remove(near)
                        todo.append(near)
    return total


print(count(["R", "G", "B"]), count(["RG", "B"]))
