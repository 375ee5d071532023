// @ts-check
// Changes a textarea so that undo and redo keep working, and never during an IME composition.
// Edits go through `execCommand` where they can, which keeps Undo alive in the browser's menus.
// Whatever the browser then undoes is put right from `History`.

import { difference, History } from "./history.js";

/** @typedef {import("./editing.js").Edit} Edit */
/** @typedef {import("./editing.js").State} State */

/** Chromium lays the whole text out again for each line that `execCommand` inserts. */
const MOST_LINE_LAYOUTS = 40_000;

/** @param {string} text @param {Edit} edit @returns {State} */
function edited(text, { from, to, insert, start, end }) {
  return { text: text.slice(0, from) + insert + text.slice(to), start, end };
}

/** Names the changes that are undone together: a word, or a run of deletions. @param {InputEvent} event */
function runOf({ inputType, isComposing, data }) {
  if (isComposing || /Composition/.test(inputType)) return "composition";
  if (inputType === "insertText") return /^[\p{L}\p{N}_]$/u.test(data ?? "") ? "word" : "";
  return inputType?.startsWith("deleteContent") ? inputType : "";
}

export class Field {
  composing = false;
  /** Whether the input events now being sent are this class's own. */
  busy = false;
  /** Where the closing brackets and quotes are that were added, not typed. @type {number[]} */
  closers = [];
  #history = new History();
  /** The text that the history leads to, and the selection from which the next change starts. */
  #known;
  #area;

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
    this.#known = this.state;
    area.addEventListener("compositionstart", () => (this.composing = true));
    area.addEventListener("compositionend", () => (this.composing = false));
    area.addEventListener("blur", () => (this.composing = false));
    area.addEventListener("pointerdown", () => (this.closers = []));
    area.addEventListener("beforeinput", () => {
      if (!this.busy) this.#known = { ...this.state, text: this.#known.text };
    });
    area.addEventListener("input", (input) => {
      const event = /** @type {InputEvent} */ (input);
      if (this.busy) return;
      if (event.inputType === "historyUndo") this.travel("undo");
      else if (event.inputType === "historyRedo") this.travel("redo");
      else this.#record(runOf(event));
    });
  }

  /** @returns {State} */
  get state() {
    return { text: this.#area.value, start: this.#area.selectionStart, end: this.#area.selectionEnd };
  }

  /** Starts over with another text, and no history. @param {string} text */
  load(text) {
    this.#endComposition();
    this.#history = new History();
    this.closers = [];
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#known = this.state;
  }

  /** Replaces all the text, as one step of undo. @param {string} insert */
  replaceAll(insert) {
    this.#endComposition();
    this.#area.focus({ preventScroll: true });
    this.apply({ from: 0, to: this.#area.value.length, insert, start: 0, end: 0 });
    this.#area.scrollTo(0, 0);
  }

  /** Takes a text from elsewhere, and leaves the focus alone. A run of these is one step of undo.
   * @param {string} text */
  adopt(text) {
    this.#endComposition();
    this.#known = this.state;
    this.closers = [];
    this.#show({ ...this.#known, text });
    this.#record("adopted");
  }

  /** @param {Edit} edit */
  apply(edit) {
    this.#known = this.state;
    this.closers = this.closers.filter((at) => at < edit.from || at >= edit.to);
    this.#show(edited(this.#known.text, edit));
    this.#record("");
    if (edit.closer !== undefined) this.closers.push(edit.closer);
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const edit = this.#history.take(way);
    this.closers = [];
    this.#known = edit ? edited(this.#known.text, edit) : { ...this.state, text: this.#known.text };
    this.#show(this.#known);
  }

  /** @param {State} state */
  #show(state) {
    const area = this.#area;
    const { selectionDirection, scrollLeft, scrollTop } = area;
    this.busy = true;
    if (area.value !== state.text && document.activeElement === area) {
      const { from, to, insert } = difference(area.value, state);
      const breaks = insert.split("\n").length - 1;
      if (breaks <= 2 || breaks * state.text.split("\n").length <= MOST_LINE_LAYOUTS) {
        area.setSelectionRange(from, to);
        document.execCommand(insert ? "insertText" : "delete", false, insert);
      }
    }
    if (area.value !== state.text) {
      area.value = state.text;
      area.scrollTo(scrollLeft, scrollTop);
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
    area.setSelectionRange(state.start, state.end, selectionDirection);
    this.busy = false;
  }

  /** Notes a change. The closers after it stay as far from the end as they were. @param {string} run */
  #record(run) {
    const [before, after] = [this.#known, this.state];
    const growth = after.text.length - before.text.length;
    this.closers = this.closers
      .filter((at) => at + growth >= after.end && after.text.endsWith(before.text.slice(at)))
      .map((at) => at + growth);
    this.#history.record(before, after, run);
    this.#known = after;
  }

  /** Losing focus makes the IME commit what it holds. */
  #endComposition() {
    if (this.composing) this.#area.blur();
  }
}
