// @ts-check
// Paints colours, line numbers and the current line over a textarea whose own text is transparent.
// Only the lines in sight exist as elements. Both layers have the same font and tab stops, so the
// browser puts every character in the same place in each, however wide it is.

import { rowOf } from "./editing.js";

/** @typedef {import("./highlight.js").Highlighter} Highlighter */

/** @param {string} tag @param {string} className */
function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export class View {
  #layer = element("div", "editor-layer");
  #numbers = element("div", "editor-numbers");
  #lines = element("div", "editor-lines");
  #pending = false;
  #area;
  #box;
  #code;

  /** @param {HTMLElement} box @param {HTMLTextAreaElement} area @param {() => Highlighter} code */
  constructor(box, area, code) {
    this.#area = area;
    this.#box = box;
    this.#code = code;
    const clip = element("div", "editor-clip");
    clip.append(this.#lines);
    this.#layer.append(this.#numbers, clip);
    this.#layer.ariaHidden = "true";
    this.#layer.translate = false;
    box.append(this.#layer);
    box.classList.add("enhanced");
    area.addEventListener("scroll", () => this.refresh());
    // Browsers differ in which of the two hears of a textarea's selection.
    for (const target of [area, document]) target.addEventListener("selectionchange", () => this.refresh());
    new ResizeObserver(() => this.refresh()).observe(area);
  }

  /** Paints before the next frame. */
  refresh() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      this.#paint();
    });
  }

  /** Scrolls to the caret's line, which a scripted edit does not do by itself. */
  reveal() {
    const area = this.#area;
    if (area.selectionStart < area.selectionEnd) return;
    const { height, padding } = this.#metrics();
    const top = this.#caretRow() * height;
    area.scrollTop = Math.min(top, Math.max(area.scrollTop, top + height + 2 * padding - area.clientHeight));
    const before = area.value.slice(0, area.selectionStart);
    if (!before.slice(before.lastIndexOf("\n") + 1).trim()) area.scrollLeft = 0;
  }

  #metrics() {
    const style = getComputedStyle(this.#area);
    return { height: parseFloat(style.lineHeight), padding: parseFloat(style.paddingTop) };
  }

  #caretRow() {
    const { value, selectionDirection, selectionStart, selectionEnd } = this.#area;
    return rowOf(value, selectionDirection === "backward" ? selectionStart : selectionEnd);
  }

  #paint() {
    const code = this.#code();
    this.#box.style.setProperty("--digits", String(Math.max(2, String(code.lines.length).length)));
    const { scrollTop, scrollLeft, clientHeight, clientWidth, offsetLeft, selectionStart, selectionEnd } = this.#area;
    const { height, padding } = this.#metrics();
    const first = Math.max(0, Math.floor((scrollTop - padding) / height));
    const end = Math.min(code.lines.length, first + Math.ceil(clientHeight / height) + 1);
    const caret = this.#caretRow();
    const numbers = [];
    const lines = [];
    for (let row = first; row < end; row++) {
      const line = element("div", row === caret && selectionStart === selectionEnd ? "current" : "");
      for (const { kind, text } of code.read(row).pieces) {
        line.append(kind === "plain" ? text : element("span", `token-${kind}`, text));
      }
      lines.push(line);
      numbers.push(element("div", row === caret ? "current" : "", String(row + 1)));
    }
    this.#lines.replaceChildren(...lines);
    this.#numbers.replaceChildren(...numbers);
    // The layer stops short of the scroll bars.
    this.#layer.style.width = `${offsetLeft + clientWidth}px`;
    this.#layer.style.height = `${clientHeight}px`;
    this.#numbers.style.marginTop = this.#lines.style.marginTop = `${padding + first * height - scrollTop}px`;
    this.#lines.style.marginLeft = `${-scrollLeft}px`;
  }
}
