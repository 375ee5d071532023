# Grows the set of reachable poses by one command at a time until it holds the goal.
rows, columns = map(int, input().split())
width = columns + 2
free = {
    row * width + column
    for row in range(1, rows + 1)
    for column, cell in enumerate(input().split(), 1)
    if cell == "0"
}


def read_pose():
    row, column, direction = map(int, input().split())
    return row * width + column, (1, -1, width, -width)[direction - 1]


start, goal = read_pose(), read_pose()
frontier, seen, commands = {start}, {start}, 0
while goal not in frontier:
    reached = set()
    for cell, step in frontier:
        sideways = width // step
        reached.add((cell, sideways))
        reached.add((cell, -sideways))
        for _ in range(3):
            cell += step
            if cell not in free:
                break
            reached.add((cell, step))
    frontier = reached - seen
    seen |= frontier
    commands += 1
print(commands)
