// Walks straight legs of n, n - 1, n - 1, n - 2, n - 2, ... cells through one flat array.
function solution(n) {
  const cells = new Array(n * n).fill(0);
  const steps = [n, 1, -n, -1];

  let at = -n;
  let number = 0;
  for (let leg = 0; leg < 2 * n - 1; leg++) {
    for (let i = Math.ceil(leg / 2); i < n; i++) {
      at += steps[leg % 4];
      cells[at] = ++number;
    }
  }
  return cells;
}
