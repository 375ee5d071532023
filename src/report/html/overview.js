// Sorts and filters the grid, and opens the details that the page holds as inert text.
"use strict";

const grid = document.getElementById("grid");
const rows = [...grid.tBodies[0].rows];
const headings = [...grid.tHead.rows[0].cells];
const dialog = document.querySelector("dialog");
const details = document.getElementById("details");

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

// Every word must be a verdict, status or tag of the row, or part of its name or ids.
function filter(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const who = fold(`${row.cells[0].textContent} ${row.dataset.ids}`);
    const codes = [...row.querySelectorAll("abbr")].map((code) => fold(code.textContent));
    row.hidden = !words.every((word) => who.includes(word) || codes.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = words.length ? `${shown} of ${rows.length}` : "";
}

function show(id) {
  details.innerHTML = document.getElementById(id).textContent.replaceAll("\f", "<");
  dialog.showModal();
  dialog.scrollTop = 0;
}

function jumpTo(passage) {
  for (const line of details.querySelectorAll(`[data-passage="${passage}"]`)) {
    const side = line.closest(".card");
    side.scrollTop += line.getBoundingClientRect().top - side.getBoundingClientRect().top - 40;
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.open) show(button.dataset.open);
  else if (button?.dataset.jump) jumpTo(button.dataset.jump);
  else if (button?.id === "close" || target === dialog) dialog.close();
  else if (headings.includes(target.closest("th"))) sortBy(target.closest("th"));
});

document.getElementById("filter").addEventListener("input", ({ target }) => filter(target.value));
