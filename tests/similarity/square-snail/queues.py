from collections import deque
def number(size):
    rows, columns = deque(range(size)), deque(range(size))
    path = []
    try:
        while True:
            column = columns.popleft()
            path += [(row, column) for row in rows]
            row = rows.pop()
            path += [(row, column) for column in columns]
            rows.reverse()
            columns.reverse()
    except IndexError:
        return {place: step + 1 for step, place in enumerate(path)}
def render(table):
    return "".join(repr([step for _, step in sorted(table.items())]).split())
print(render(number(int(input()))))
