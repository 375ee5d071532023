n = int(input())
arr = []
for i in range(n):
    arr.append([])
    for j in range(n):
        arr[i].append(0)
num = 0
r = -1
c = 0
length = n
sw = 1
while True:
    for i in range(length):
        num = num + 1
        r = r + sw
        arr[r][c] = num
    length = length - 1
    if length == 0:
        break
    for i in range(length):
        num = num + 1
        c = c + sw
        arr[r][c] = num
    sw = sw * -1
s = ""
for i in range(n):
    for j in range(n):
        s = s + str(arr[i][j]) + ","
print("[" + s[:-1] + "]")
