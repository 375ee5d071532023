def cell(i, j, n):
    layer = min(i, j, n - i - 1, n - j - 1)
    m = n - 2 * layer
    done = n * n - m * m
    i -= layer
    j -= layer
    if j == 0:
        return done + i + 1
    elif i == m - 1:
        return done + m + j
    elif j == m - 1:
        return done + 3 * m - 2 - i
    else:
        return done + 4 * m - 3 - j
def everything(n):
    out = []
    for index in range(n * n):
        out.append(str(cell(*divmod(index, n), n)))
    return out
print("[" + ",".join(everything(int(input()))) + "]")
