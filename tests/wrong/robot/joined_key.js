// Mistake: joins row and column into a key with no separator, so (1, 11) and (11, 1) are one cell.
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const [m, n] = words, start = words.slice(-6, -3), goal = words.slice(-3);
const DOWN = [0, 0, 0, 1, -1], RIGHT = [0, 1, -1, 0, 0];
const cost = new Map([[start.join(""), 0]]), queue = [start];
for (const [r, c, d] of queue) {
  const options = (d <= 2 ? [3, 4] : [1, 2]).map((to) => [r, c, to]);
  for (let k = 1; k <= 3; k++) {
    const y = r + k * DOWN[d], x = c + k * RIGHT[d];
    if (y < 1 || y > m || x < 1 || x > n || words[(y - 1) * n + x + 1]) break;
    options.push([y, x, d]);
  }
  for (const pose of options) {
    if (cost.has(pose.join(""))) continue;
    cost.set(pose.join(""), cost.get([r, c, d].join("")) + 1);
    queue.push(pose);
  }
}
console.log(cost.get(goal.join("")));
