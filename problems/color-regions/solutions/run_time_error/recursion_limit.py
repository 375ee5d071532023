# Mistake: recurses once per cell, and Python's default limit is 1,000 calls.


def erase(cells, width, at):
    color, cells[at] = cells[at], " "
    for neighbour in (at + 1, at - 1, at + width, at - width):
        if cells[neighbour] == color:
            erase(cells, width, neighbour)


def count(picture, width):
    cells = list(picture + " " * width)
    regions = 0
    for at in range(len(picture)):
        if cells[at] != " ":
            erase(cells, width, at)
            regions += 1
    return regions


n = int(input())
picture = "".join(input().strip() + " " for _ in range(n))
print(count(picture, n + 1), count(picture.replace("G", "R"), n + 1))
