from itertools import accumulate, chain, cycle, repeat
def lengths(n):
    yield n - 1
    for k in range(n - 1, 0, -1):
        yield from (k, k)
def moves(n):
    legs = map(repeat, cycle([n, 1, -n, -1]), lengths(n))
    return chain([0], chain.from_iterable(legs))
if __name__ == "__main__":
    n = int(input().strip())
    when = dict(zip(accumulate(moves(n)), range(1, n**2 + 1)))
    print("[{}]".format(",".join(repr(when[p]) for p in range(len(when)))))
