// @ts-check
// The steps of undo and redo. The browser's own are no use here: Chromium ends one at every key
// once the page paints, and replays steps into an unrelated text after the value is assigned.

/** @typedef {import("./editing.js").Edit} Edit */
/** @typedef {import("./editing.js").State} State */
/** @typedef {{ undo: Edit, redo: Edit }} Step */

/** The smallest edit from a text to a state. @param {string} old @param {State} state @returns {Edit} */
export function difference(old, { text, start, end }) {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  let tail = 0;
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old[old.length - tail - 1] === text[text.length - tail - 1]) tail++;
  // Surrogate pairs stay whole.
  if (/[\ud800-\udbff]/.test(old[from - 1] ?? "")) from--;
  if (/[\udc00-\udfff]/.test(old[old.length - tail] ?? "")) tail--;
  // A slice would keep the whole text alive.
  const insert = structuredClone(text.slice(from, text.length - tail));
  return { from, to: old.length - tail, insert, start, end };
}

export class History {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];
  /** The last step, while it may still grow. @type {{ run: string, before: State, after: State } | undefined} */
  #open;

  /**
   * @param {State} before @param {State} after
   * @param {string} run Changes of the same run make one step while each goes on from the last.
   */
  record(before, after, run = "") {
    if (before.text === after.text) return;
    const open = this.#open;
    if (run && open?.run === run && open.after.end === before.end) {
      before = open.before;
      this.#done.pop();
    }
    this.#done.push({ undo: difference(after.text, before), redo: difference(before.text, after) });
    this.#undone = [];
    this.#open = { run, before, after };
  }

  /** The edit that takes one step, if there is one to take. @param {"undo" | "redo"} way */
  take(way) {
    const [from, to] = way === "undo" ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const step = from.pop();
    if (step) to.push(step);
    this.#open = undefined;
    return step?.[way];
  }
}
