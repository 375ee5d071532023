def spiral(n):
    free = {complex(a, b) for a in range(n) for b in range(n)}
    here, heading = 0j, 1
    while free:
        free.remove(here)
        yield here
        if here + heading not in free:
            heading *= 1j
        here += heading
def reading_order(item):
    return item[1].real, item[1].imag
numbered = sorted(enumerate(spiral(int(input())), 1), key=reading_order)
print(str([number for number, _ in numbered]).replace(" ", ""))
