import json
def turned(rows):
    return [list(row) for row in zip(*rows)][::-1]
def main():
    size = int(input())
    places = [list(range(start, start + size)) for start in range(0, size**2, size)]
    places = [list(column) for column in zip(*places)]
    visited = []
    while places:
        visited.extend(places.pop(0))
        places = turned(places)
    answer = sorted(range(1, len(visited) + 1), key=lambda k: visited[k - 1])
    print(json.dumps(answer, separators=(",", ":")))
main()
