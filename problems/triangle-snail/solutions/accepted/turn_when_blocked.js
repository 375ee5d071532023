// Walks straight on, and turns whenever the next cell is filled or outside the triangle.
function solution(n) {
  const rows = Array.from({ length: n }, (_, row) => new Array(row + 1).fill(0));
  const steps = [[1, 0], [0, 1], [-1, -1]];

  let [row, column, heading] = [0, 0, 0];
  for (let number = 1; number <= (n * (n + 1)) / 2; number++) {
    rows[row][column] = number;
    const aheadRow = rows[row + steps[heading][0]];
    if (!aheadRow || aheadRow[column + steps[heading][1]] !== 0) heading = (heading + 1) % 3;
    row += steps[heading][0];
    column += steps[heading][1];
  }
  return rows.flat();
}
