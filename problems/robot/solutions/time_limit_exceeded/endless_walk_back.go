// Mistake: the walk back takes a step before it looks, so it never ends when the start is the goal.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type pose struct{ row, column, facing int }

func main() {
	input := bufio.NewReader(os.Stdin)
	var rows, columns int
	fmt.Fscan(input, &rows, &columns)
	var free [102][102]bool
	for row := 1; row <= rows; row++ {
		for column := 1; column <= columns; column++ {
			var cell int
			fmt.Fscan(input, &cell)
			free[row][column] = cell == 0
		}
	}
	var start, goal pose
	fmt.Fscan(input, &start.row, &start.column, &start.facing, &goal.row, &goal.column, &goal.facing)

	down, right := [5]int{0, 0, 0, 1, -1}, [5]int{0, 1, -1, 0, 0}
	turns := [5][2]int{{}, {3, 4}, {3, 4}, {1, 2}, {1, 2}}
	parent := map[pose]pose{start: {}}
	for queue := []pose{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		visit := func(next pose) {
			if _, seen := parent[next]; !seen {
				parent[next] = at
				queue = append(queue, next)
			}
		}
		for k := 1; k <= 3 && free[at.row+down[at.facing]*k][at.column+right[at.facing]*k]; k++ {
			visit(pose{at.row + down[at.facing]*k, at.column + right[at.facing]*k, at.facing})
		}
		for _, facing := range turns[at.facing] {
			visit(pose{at.row, at.column, facing})
		}
	}

	commands := 1
	for at := parent[goal]; at != start; at = parent[at] {
		commands++
	}
	fmt.Println(commands)
}
