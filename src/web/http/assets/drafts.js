// @ts-check
// Drafts by problem and language, and the last language used, in localStorage. What cannot be
// stored is held in memory, so switching language loses nothing while the page stays open.
// No draft is ever dropped to make room for another.

const LANGUAGE = "tribunal:language";

export class Drafts {
  /** @type {Map<string, string | null>} */
  #unsaved = new Map();
  #problem;

  /** @param {string} problem Names the account and the problem. */
  constructor(problem) {
    this.#problem = problem;
  }

  get lastLanguage() {
    return this.#read(LANGUAGE);
  }

  /** @param {string} language */
  rememberLanguage(language) {
    this.#write(LANGUAGE, language);
  }

  /** @param {string} language */
  load(language) {
    return this.#read(this.#key(language));
  }

  /**
   * @param {string} language @param {string | null} text Null removes the draft.
   * @returns {string} Why it is not saved, or nothing.
   */
  save(language, text) {
    return this.#write(this.#key(language), text);
  }

  /** @param {string} language */
  #key(language) {
    return `tribunal:draft:${JSON.stringify([this.#problem, language])}`;
  }

  /** @param {string} key */
  #read(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key) ?? null;
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {string | null} text */
  #write(key, text) {
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      this.#unsaved.delete(key);
      return "";
    } catch (error) {
      this.#unsaved.set(key, text);
      const full = error instanceof DOMException && error.name === "QuotaExceededError";
      return `Your draft is not being saved, because this browser's storage is ${full ? "full" : "turned off"}. `
        + "Submit or copy your code before you leave this page.";
    }
  }
}
