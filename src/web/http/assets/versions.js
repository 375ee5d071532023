// @ts-check
// The earlier texts of a problem's editor, and the dialog that brings one back.
// Each version has a key of its own in the storage, so that two tabs never overwrite each other's.

import { read, VERSION_PREFIX, versionKeys, write } from "./storage.js";

/** The manual states this limit. */
const MOST_VERSIONS = 100;

/** @typedef {{ text: string, language: string, label: string, time: number }} Version */

/** @param {string} tag @param {string} text */
function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export class Versions {
  #suffix;
  #lastTime = 0;

  /** @param {string} problem Names the account and the problem. */
  constructor(problem) {
    this.#suffix = `:${JSON.stringify(problem)}`;
  }

  /**
   * Makes this text the newest version. A blank one is not worth keeping.
   * @param {string} text @param {string} language @param {string} label Says what it is, and why it was kept.
   * @returns {string} Why it is not stored, or nothing.
   */
  keep(text, language, label) {
    if (!text.trim()) return "";
    const earlier = this.#entries();
    const time = (this.#lastTime = Math.max(Date.now(), this.#lastTime + 1));
    const key = `${VERSION_PREFIX}${time}-${Math.random().toString(36).slice(2)}${this.#suffix}`;
    const fault = write(key, JSON.stringify({ text, language, label, time }));
    // The earlier versions stay if this one is only in memory.
    if (fault) return fault;
    let count = 1;
    for (const { key, version } of earlier) {
      const isSame = version.text === text && version.language === language;
      if (isSame || ++count > MOST_VERSIONS) write(key, null);
    }
    return "";
  }

  /** @param {HTMLDialogElement} dialog @param {(version: Version) => void} restore */
  show(dialog, restore) {
    const items = this.#entries().map(({ version }) => {
      const lineCount = version.text.trimEnd().split("\n").length;
      const time = new Date(version.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const button = element("button", "Bring back");
      button.addEventListener("click", () => {
        dialog.close();
        restore(version);
      });
      const heading = element("div");
      heading.className = "row";
      heading.append(element("span", `${version.label} · ${lineCount} ${lineCount === 1 ? "line" : "lines"} · ${time}`), button);
      const item = element("li");
      item.append(heading, Object.assign(element("pre", version.text), { tabIndex: 0 }));
      return item;
    });
    dialog.querySelector("ol")?.replaceChildren(...items);
    dialog.querySelector("p")?.replaceChildren(items.length
      ? `This browser keeps the last ${MOST_VERSIONS} for each problem. Bringing one back keeps the present code too.`
      : "There are none yet. Your code is kept here whenever you run it, leave it or replace it.");
    dialog.showModal();
  }

  /** Returns this problem's versions, the newest first. */
  #entries() {
    const keys = versionKeys().filter((key) => key.endsWith(this.#suffix)).reverse();
    return keys.flatMap((key) => {
      // Another tab may have removed it.
      const version = /** @type {Version | null} */ (JSON.parse(read(key) ?? "null"));
      return version ? [{ key, version }] : [];
    });
  }
}
