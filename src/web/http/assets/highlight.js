// @ts-check
// Splits source into coloured pieces, a line at a time, led by a language's `syntax` table.
// A line's pieces always add up to the line. Lines are read only as far down as is asked for.

/**
 * @typedef {object} Syntax The JSON of `config::Syntax`.
 * @property {string} keywords
 * @property {string[]} line_comments
 * @property {[string, string][]} block_comments
 * @property {string[]} strings
 * @property {string[]} long_strings
 * @property {string[]} raw_strings
 * @property {string} string_prefixes
 * @property {string[]} forms
 */
/** @typedef {"plain" | "keyword" | "comment" | "string" | "number"} Kind */
/** @typedef {{ kind: Kind, text: string }} Piece */
/**
 * @typedef {object} Region A comment or string that has been opened.
 * @property {Kind} kind
 * @property {string} close Empty if only the end of the line closes it.
 * @property {boolean} [long] Whether it may span lines.
 * @property {boolean} [escapes]
 * @property {string} [nests] The delimiter that opens it once more.
 * @property {Region} [outer]
 */

/** Longer lines stay plain, since thousands of elements in a row make typing slow. */
const LONGEST_LINE = 3000;
const NAME = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/uy;
const NUMBER = /\d(?:[eE][+-]\d|\w|\.(?![.a-zA-Z_]))*/y;
const QUOTED_NUMBER = /\d(?:[eE][+-]\d|\w|'[\da-fA-F]|\.(?![.a-zA-Z_]))*/y;
const LIFETIME = /'[a-zA-Z_]\w*(?![\w'])/y;
const REGEX = /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\/\w*/y;
const HASH_STRING = /[bc]?r(#*)"/y;
const DELIMITED_STRING = /(?:u8|[LuU])?R"([^\s()\\]{0,16})\(/y;

/** @param {string | undefined} json @returns {Syntax} */
export function parseSyntax(json) {
  return {
    keywords: "", line_comments: [], block_comments: [], strings: [], long_strings: [],
    raw_strings: [], string_prefixes: "", forms: [], ...JSON.parse(json || "null"),
  };
}

/** @param {RegExp} pattern @param {string} line @param {number} at */
function matchAt(pattern, line, at) {
  pattern.lastIndex = at;
  return pattern.exec(line);
}

/**
 * Where a region ends in this line, and what is still open there.
 * @param {Region} region @param {string} line @param {number} at
 * @returns {[number, Region | undefined]}
 */
function follow(region, line, at) {
  /** @type {Region | undefined} */
  let open = region;
  while (open && at < line.length) {
    if (open.close && line.startsWith(open.close, at)) {
      at += open.close.length;
      open = open.outer;
    } else if (open.nests && line.startsWith(open.nests, at)) {
      at += open.nests.length;
      open = { ...region, outer: open };
    } else {
      at += open.escapes && line[at] === "\\" ? 2 : 1;
    }
  }
  return [Math.min(at, line.length), open];
}

export class Highlighter {
  lines = [""];
  /** What is open at the start of each line. @type {(Region | undefined)[]} */
  #starts = [undefined];
  /** Longest first, so that `"""` wins over `"`. @type {[string, Region][]} */
  #openers = [];
  #keywords;
  #prefixes;

  /** @param {Syntax} syntax */
  constructor(syntax) {
    this.syntax = syntax;
    this.#keywords = new Set(syntax.keywords.split(/\s+/));
    this.#prefixes = new Set(syntax.string_prefixes.toLowerCase().split(/\s+/));
    /** @param {string} open @param {Region} region */
    const add = (open, region) => open && this.#openers.push([open, region]);
    for (const [open, close] of syntax.block_comments) {
      add(open, { kind: "comment", close, long: true, nests: this.has("nested-comments") ? open : "" });
    }
    for (const open of syntax.line_comments) add(open, { kind: "comment", close: "" });
    for (const close of syntax.strings) add(close, { kind: "string", close, escapes: true });
    for (const close of syntax.raw_strings) add(close, { kind: "string", close, long: true });
    for (const close of [...syntax.long_strings, this.has("templates") ? "`" : ""]) {
      add(close, { kind: "string", close, long: true, escapes: true });
    }
    this.#openers.sort(([a], [b]) => b.length - a.length);
  }

  /** @param {string} form */
  has(form) {
    return this.syntax.forms.includes(form);
  }

  /** @param {string} character */
  isQuote(character) {
    return this.#openers.some(([open, { kind }]) => open === character && kind === "string");
  }

  /** @param {string} text */
  update(text) {
    const lines = text.split("\n");
    let same = 0;
    while (same < lines.length && lines[same] === this.lines[same]) same++;
    this.#starts.length = Math.min(this.#starts.length, same + 1);
    this.lines = lines;
  }

  /**
   * The pieces of a line, or of its first `columns` characters, and what is open after them.
   * @param {number} row @param {number} [columns]
   */
  read(row, columns) {
    for (let known = this.#starts.length - 1; known < row; known++) {
      const { open } = this.#split(this.lines[known], this.#starts[known]);
      this.#starts.push(open?.long ? open : undefined);
    }
    return this.#split(this.lines[row].slice(0, columns), this.#starts[row]);
  }

  /** @param {string} line @param {Region | undefined} open */
  #split(line, open) {
    /** @type {Piece[]} */
    const pieces = [];
    if (line.length > LONGEST_LINE) {
      pieces.push({ kind: open?.kind ?? "plain", text: line });
      return { pieces, open };
    }
    let afterValue = false;
    for (let at = 0; at < line.length; ) {
      /** @type {[number, Kind | Region]} */
      const token = open ? [0, open] : this.#token(line, at, afterValue);
      const [length, found] = token;
      let end = at + length;
      if (typeof found !== "string") [end, open] = follow(found, line, end);
      const kind = typeof found === "string" ? found : found.kind;
      const text = line.slice(at, end);
      if (kind !== "comment" && text.trim()) {
        afterValue = kind === "keyword" ? text === "this" : kind !== "plain" || /[^\0-\x7f]|[\w$)\]]/.test(text);
      }
      const last = pieces.at(-1);
      if (last?.kind === kind) last.text += text;
      else pieces.push({ kind, text });
      at = end;
    }
    return { pieces, open };
  }

  /**
   * The length of the token here and its kind, or of the delimiter here and what it opens.
   * @param {string} line @param {number} at @param {boolean} afterValue Whether a slash divides.
   * @returns {[number, Kind | Region]}
   */
  #token(line, at, afterValue) {
    if (line[at] === " ") return [1, "plain"];
    /** @param {string} form @param {RegExp} pattern */
    const special = (form, pattern) => this.has(form) && matchAt(pattern, line, at);
    /** @param {number} from */
    const opener = (from) => this.#openers.find(([open]) => line.startsWith(open, from));
    let found;
    if ((found = special("lifetimes", LIFETIME))) return [found[0].length, "plain"];
    if ((found = special("hash-strings", HASH_STRING))) {
      return [found[0].length, { kind: "string", close: `"${found[1]}`, long: true }];
    }
    if ((found = special("delimited-strings", DELIMITED_STRING))) {
      return [found[0].length, { kind: "string", close: `)${found[1]}"`, long: true }];
    }
    if ((found = opener(at))) return [found[0].length, found[1]];
    if (!afterValue && (found = special("regex-literals", REGEX))) return [found[0].length, "string"];
    if ((found = matchAt(this.has("quoted-digits") ? QUOTED_NUMBER : NUMBER, line, at))) {
      return [found[0].length, "number"];
    }
    const word = matchAt(NAME, line, at)?.[0];
    if (!word) return [1, "plain"];
    found = this.#prefixes.has(word.toLowerCase()) && opener(at + word.length);
    if (found && found[1].kind === "string") return [word.length + found[0].length, found[1]];
    return [word.length, this.#keywords.has(word) ? "keyword" : "plain"];
  }
}
