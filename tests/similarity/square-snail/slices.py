import sys
def fill(flat, n):
    start, count, value = -n, n, 1
    while count > 0:
        for stride, shorter in ((n, 0), (1, 1), (-n, 0), (-1, 1)):
            count -= shorter
            for offset in range(count):
                start += stride
                flat[start] = value + offset
            value += max(count, 0)
def write(flat):
    sys.stdout.write("[%s]\n" % ",".join(map(str, flat)))
width = int(sys.stdin.readline())
cells = [None] * (width * width)
fill(cells, width)
write(cells)
