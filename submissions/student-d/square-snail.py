def solution(size):
    path = []
    for a in range(size // 2):
        b = size - 1 - a
        path += [(k, a) for k in range(a, b)]
        path += [(b, k) for k in range(a, b)]
        path += [(k, b) for k in range(b, a, -1)]
        path += [(a, k) for k in range(b, a, -1)]
    answer = sorted(range(1, len(path) + 1), key=lambda number: path[number - 1])
    return answer
