// Mistake: goes right first, so the spiral is clockwise. Only n = 1 comes out the same.
function solution(n) {
  const cells = new Array(n * n);
  const steps = [1, n, -1, -n];

  let at = -1;
  let number = 0;
  for (let leg = 0; leg < 2 * n - 1; leg++) {
    for (let i = Math.ceil(leg / 2); i < n; i++) {
      at += steps[leg % 4];
      cells[at] = ++number;
    }
  }
  return cells;
}
