N = int(input())
FENCE = -1
TURN = {"S": "E", "E": "N", "N": "W", "W": "S"}
JUMP = {"S": N + 1, "E": 1, "N": -N - 1, "W": -1}
def make_field():
    return ([0] * N + [FENCE]) * N + [FENCE] * (N + 1)
def walk(field, pos=0, facing="S"):
    field[pos] = 1
    while field[pos] < N * N:
        ahead = pos + JUMP[facing]
        if field[ahead] != 0:
            facing = TURN[facing]
            continue
        field[ahead] = field[pos] + 1
        pos = ahead
    return field
words = [str(f) for f in walk(make_field()) if f != FENCE]
print("[", ",".join(words), "]", sep="")
