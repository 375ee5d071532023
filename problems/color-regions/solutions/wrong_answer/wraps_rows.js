// Mistake: in the flattened picture, the end of a row touches the start of the next.
const [size, ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const n = Number(size);

function count(picture) {
  const cells = [...picture];
  let regions = 0;
  for (let first = 0; first < cells.length; first++) {
    const color = cells[first];
    if (color === null) continue;
    regions++;
    const stack = [first];
    while (stack.length > 0) {
      const at = stack.pop();
      if (cells[at] !== color) continue;
      cells[at] = null;
      stack.push(at - 1, at + 1, at - n, at + n);
    }
  }
  return regions;
}

const picture = rows.join("");
console.log(`${count(picture)} ${count(picture.replace(/G/g, "R"))}`);
