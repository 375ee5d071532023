def dfs(grid, i, j, color):
    if 0 <= i < size and 0 <= j < size and grid[i][j] == color:
        grid[i][j] = "."
        dfs(grid, i + 1, j, color)
        dfs(grid, i - 1, j, color)
        dfs(grid, i, j + 1, color)
        dfs(grid, i, j - 1, color)


def solve(grid):
    answer = 0
    for i in range(size):
        for j in range(size):
            if grid[i][j] != ".":
                dfs(grid, i, j, grid[i][j])
                answer += 1
    return answer


size = int(input())
lines = [input() for _ in range(size)]
print(solve([list(s) for s in lines]), solve([list(s.replace("G", "R")) for s in lines]))
