// @ts-check
// A problem's current text in each language, and the last language used.

import { read, write } from "./storage.js";

const LANGUAGE = "tribunal:language";

export class Drafts {
  #problem;

  /** @param {string} problem Names the account and the problem. */
  constructor(problem) {
    this.#problem = problem;
  }

  get lastLanguage() {
    return read(LANGUAGE);
  }

  /** @param {string} language */
  rememberLanguage(language) {
    write(LANGUAGE, language);
  }

  /** @param {string} language */
  load(language) {
    return read(this.#key(language));
  }

  /**
   * @param {string} language @param {string | null} text Null removes the draft.
   * @returns {string} Why it is not saved, or nothing.
   */
  save(language, text) {
    return write(this.#key(language), text);
  }

  /** @param {string} language */
  #key(language) {
    return `tribunal:draft:${JSON.stringify([this.#problem, language])}`;
  }
}
