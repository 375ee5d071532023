// Starts with one region per cell, and joins alike neighbours in a disjoint-set forest.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func count(cells string, n int) int {
	parent := make([]int, len(cells))
	root := func(cell int) int {
		for parent[cell] != cell {
			parent[cell] = parent[parent[cell]]
			cell = parent[cell]
		}
		return cell
	}
	regions := len(cells)
	join := func(a, b int) {
		if cells[a] == cells[b] && root(a) != root(b) {
			parent[root(a)] = root(b)
			regions--
		}
	}
	for cell := range parent {
		parent[cell] = cell
		if cell%n > 0 {
			join(cell, cell-1)
		}
		if cell >= n {
			join(cell, cell-n)
		}
	}
	return regions
}

func main() {
	input := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(input, &n)
	rows := make([]string, n)
	for i := range rows {
		fmt.Fscan(input, &rows[i])
	}
	cells := strings.Join(rows, "")
	fmt.Println(count(cells, n), count(strings.ReplaceAll(cells, "G", "R"), n))
}
