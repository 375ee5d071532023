// Sorts and filters the grid.
"use strict";

const grid = document.getElementById("grid");
const rows = [...grid.tBodies[0].rows];
const headings = [...grid.tHead.rows[0].cells];
const filterField = document.getElementById("filter");

function sortBy(heading) {
  const column = heading.cellIndex;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const names = new Intl.Collator(undefined, { numeric: true });
  const name = (row) => row.cells[0].firstChild.textContent;
  const score = (row) => Number(row.cells[column].dataset.score);
  // An unknown score is neither low nor high, so it comes last both ways.
  const byScore = (a, b) => isNaN(score(a)) - isNaN(score(b)) || sign * (score(a) - score(b)) || 0;
  const byName = (a, b) => sign * names.compare(name(a), name(b));
  const sorted = [...rows].sort(column === 0 ? byName : byScore);
  grid.tBodies[0].replaceChildren(...sorted);
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").normalize().toLowerCase();

const RESULTS = "ac wa tle mle ole re ce je skip missing unreadable ambiguous";
const TAGS = "late adjusted overridden unmarked flagged unlisted no-total";
const KEYWORDS = new Set(`${RESULTS} ${TAGS}`.split(" "));
const problems = headings.slice(1).map((heading) => fold(heading.dataset.problem ?? ""));

// A word is a result or a tag, `PROBLEM:RESULT`, or else a part of a name or an id. `name:` forces that.
function matches(row, word) {
  const resultIn = (cell) => fold(cell.querySelector("abbr")?.textContent ?? "");
  const cells = [...row.cells].slice(1);
  if (KEYWORDS.has(word)) return row.dataset.tags.split(" ").includes(word) || cells.some((cell) => resultIn(cell) === word);
  const colon = word.lastIndexOf(":");
  const column = colon > 0 ? problems.indexOf(word.slice(0, colon)) : -1;
  if (column >= 0) return resultIn(cells[column]).startsWith(word.slice(colon + 1));
  return fold(`${row.cells[0].firstChild.textContent} ${row.dataset.ids}`).includes(word.replace(/^name:/, ""));
}

function filter() {
  const words = fold(filterField.value).replaceAll("no total", "no-total").split(/\s+/).filter(Boolean);
  for (const row of rows) row.hidden = !words.every((word) => matches(row, word));
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = words.length ? `${shown} of ${rows.length}` : "";
}

grid.tHead.addEventListener("click", ({ target }) => sortBy(target.closest("th")));
filterField.addEventListener("input", filter);
// After Back, a browser puts the text back into the field, and may do so only after this event.
addEventListener("pageshow", () => setTimeout(filter));
