// @ts-check
// What keys do to code. Each rule is a pure function from the text and selection to an edit, or
// to nothing where the browser's own behaviour is right.

/** @typedef {import("./highlight.js").Highlighter} Highlighter */
/** @typedef {{ text: string, start: number, end: number }} State */
/**
 * @typedef {object} Edit Replaces `from`..`to`, and then selects `start`..`end` of the new text.
 * @property {number} from
 * @property {number} to
 * @property {string} insert
 * @property {number} start
 * @property {number} end
 * @property {number} [closer] Where it puts a closing bracket or quote that was not typed.
 */

const TAB_WIDTH = 4;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);
const OPENERS = new Map([...CLOSERS].map(([open, close]) => [close, open]));

/** @param {string} text @param {number} at */
const lineStart = (text, at) => (at ? text.lastIndexOf("\n", at - 1) + 1 : 0);
/** @param {string} line */
const indentOf = (line) => line.slice(0, line.search(/[^ \t]|$/));

/** @param {string} text @param {number} at */
function lineEnd(text, at) {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

/** The line that holds an offset, counted from 0. @param {string} text @param {number} at */
export function rowOf(text, at) {
  let row = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) row++;
  return row;
}

/** @param {number} from @param {number} to @param {string} insert @returns {Edit} */
function replace(from, to, insert, caret = insert.length) {
  return { from, to, insert, start: from + caret, end: from + caret };
}

/** One step of indentation, as the first indented line of code has it. @param {string} text */
function stepOf(text) {
  const first = /^(\t| {2,})[^ *\n]/m.exec(text)?.[1];
  return first === "\t" || first === "  " ? first : " ".repeat(TAB_WIDTH);
}

/**
 * The start of a line, with comments blanked and strings masked so that columns stay the same.
 * @param {Highlighter} code @param {number} row @param {number} [columns]
 */
function bare(code, row, columns) {
  const masks = { comment: " ", string: "_", plain: "", keyword: "", number: "" };
  return code.read(row, columns).pieces.map(({ kind, text }) => masks[kind].repeat(text.length) || text).join("");
}

/** @param {State} state @param {Highlighter} code @returns {Edit} */
export function newLine({ text, start, end }, code) {
  const from = lineStart(text, start);
  const before = text.slice(from, start);
  const indent = indentOf(before);
  const last = bare(code, rowOf(text, start), before.length).trimEnd().slice(-1);
  const head = `\n${indent}${last === ":" || CLOSERS.has(last) ? stepOf(text) : ""}`;
  // Indentation is not left behind on a line that holds nothing else.
  if (before === indent) return replace(from, end, head);
  const to = end + indentOf(text.slice(end, lineEnd(text, end))).length;
  const between = CLOSERS.has(last) && CLOSERS.get(last) === text[to];
  return replace(start, to, between ? `${head}\n${indent}` : head, head.length);
}

/** @param {State} state */
function selectedLines({ text, start, end }) {
  const from = lineStart(text, start);
  const to = lineEnd(text, end > start && text[end - 1] === "\n" ? end - 1 : end);
  return { from, to, lines: text.slice(from, to).split("\n") };
}

/**
 * Changes each selected line in one place, and keeps the selection on the same code.
 * @param {State} state
 * @param {(line: string) => [column: number, removed: number, added: string]} change
 * @returns {Edit}
 */
function changeLines(state, change) {
  const { from, to, lines } = selectedLines(state);
  let { start, end } = state;
  let offset = from;
  const changed = lines.map((line) => {
    const [column, removed, added] = change(line);
    const at = offset + column;
    /** @param {number} place */
    const shift = (place) => (place < at ? 0 : added.length - Math.min(removed, place - at));
    if (state.start !== at || state.start === state.end) start += shift(state.start);
    end += shift(state.end);
    offset += line.length + 1;
    return line.slice(0, column) + added + line.slice(column + removed);
  });
  return { from, to, insert: changed.join("\n"), start, end };
}

/** @param {State} state @returns {Edit} */
export function indent(state) {
  const { text, start, end } = state;
  const step = stepOf(text);
  if (start < end) return changeLines(state, (line) => [0, 0, line && step]);
  return replace(start, end, step.slice((start - lineStart(text, start)) % step.length));
}

/** @param {State} state @returns {Edit} */
export function dedent(state) {
  const step = stepOf(state.text);
  const pattern = new RegExp(`^(\t| {0,${step === "\t" ? TAB_WIDTH : step.length}})`);
  return changeLines(state, (line) => [0, pattern.exec(line)?.[0].length ?? 0, ""]);
}

/** @param {State} state @param {Highlighter} code @returns {Edit | undefined} */
export function toggleComment(state, code) {
  const mark = code.syntax.line_comments[0];
  if (!mark) return undefined;
  const { lines } = selectedLines(state);
  const filled = lines.filter((line) => line.trim());
  if (!filled.length) return changeLines(state, (line) => [line.length, 0, `${mark} `]);
  if (filled.every((line) => line.startsWith(mark, indentOf(line).length))) {
    return changeLines(state, (line) => {
      const column = indentOf(line).length;
      return [column, line.trim() ? mark.length + Number(line[column + mark.length] === " ") : 0, ""];
    });
  }
  const column = filled.reduce((least, line) => Math.min(least, indentOf(line).length), Infinity);
  return changeLines(state, (line) => (line.trim() ? [column, 0, `${mark} `] : [0, 0, ""]));
}

/**
 * @param {State} state @param {number[]} closers Where the closers are that were not typed.
 * @returns {Edit | undefined}
 */
export function backspace({ text, start, end }, closers) {
  if (start < end) return undefined;
  const previous = text[start - 1];
  if (closers.includes(start) && (CLOSERS.get(previous) ?? previous) === text[start]) {
    const pair = CLOSERS.has(previous) || (!OPENERS.has(previous) && text[start - 2] !== "\\");
    if (pair) return replace(start - 1, start + 1, "");
  }
  const before = text.slice(lineStart(text, start), start);
  if (!/^ +$/.test(before)) return undefined;
  const step = stepOf(text).length;
  return replace(start - (before.length % step || step), start, "");
}

/**
 * The indentation of the line that opens the bracket which `closer` would close in `row`.
 * @param {Highlighter} code @param {number} row @param {string} closer
 */
function openingIndent(code, row, closer) {
  const opener = OPENERS.get(closer);
  for (let depth = 1; row-- > 0; ) {
    for (const character of [...bare(code, row)].reverse()) {
      depth += Number(character === closer) - Number(character === opener);
      if (!depth) return indentOf(code.lines[row]);
    }
  }
  return undefined;
}

/**
 * Brackets and quotes. Only closers that the editor added are typed over, so someone who types
 * every bracket ends with the brackets that they typed.
 * @param {State} state @param {Highlighter} code @param {string} typed @param {number[]} closers
 * @returns {Edit | undefined}
 */
export function type({ text, start, end }, code, typed, closers) {
  const quote = code.isQuote(typed);
  if (start < end || !(quote || CLOSERS.has(typed) || OPENERS.has(typed))) return undefined;
  const from = lineStart(text, start);
  const before = text.slice(from, start);
  const row = rowOf(text, start);
  const inside = code.read(row, before.length).open;
  if (closers.includes(start) && text[start] === typed) {
    let slashes = 0;
    while (text[start - slashes - 1] === "\\") slashes++;
    return (quote ? slashes % 2 : inside) ? undefined : replace(start, start + 1, typed);
  }
  if (inside) return undefined;
  if (OPENERS.has(typed)) {
    const next = start + text.slice(start).search(/\S|$/);
    const added = closers.includes(next) && text[next] === typed;
    if (before.trim()) return added ? replace(start, next + 1, text.slice(start, next + 1)) : undefined;
    return replace(from, added ? next + 1 : start, (openingIndent(code, row, typed) ?? before) + typed);
  }
  if (!/[\s)\]},;:]/.test(text[start] ?? " ")) return undefined;
  if (quote) {
    const word = /\w*$/.exec(before.slice(-8))?.[0].toLowerCase();
    const apostrophe = word && !code.syntax.string_prefixes.split(/\s+/).includes(word);
    if (apostrophe || before.endsWith(typed) || (typed === "'" && code.has("lifetimes"))) return undefined;
  }
  return { ...replace(start, end, typed + (CLOSERS.get(typed) ?? typed), 1), closer: start + 1 };
}
