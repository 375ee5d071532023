// Mistake: the pattern lacks the g flag, so only a row's first run of green is repainted.
const [size, ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
function count(lines) {
  const cells = lines.map((line) => [...line]);
  let regions = 0;
  for (let r = 0; r < size; r++)
    for (let c = 0; c < size; c++) {
      const color = cells[r][c], stack = [[r, c]];
      if (!color) continue;
      regions++;
      while (stack.length) {
        const [y, x] = stack.pop();
        if (cells[y]?.[x] !== color) continue;
        cells[y][x] = null;
        stack.push([y + 1, x], [y - 1, x], [y, x + 1], [y, x - 1]);
      }
    }
  return regions;
}
console.log(count(rows), count(rows.map((row) => row.replace(/G+/, (run) => "R".repeat(run.length)))));
