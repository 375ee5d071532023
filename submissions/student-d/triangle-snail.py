def solution(size):
    path = []
    i, j = 0, 0
    while size > 0:
        path += [(i + k, j) for k in range(size)]
        path += [(i + size - 1, j + k) for k in range(1, size)]
        path += [(i + k, j + k) for k in range(size - 2, 0, -1)]
        i, j, size = i + 2, j + 1, size - 3
    answer = sorted(range(1, len(path) + 1), key=lambda number: path[number - 1])
    return answer
