// @ts-check
// Keeps the box "Your own input" over reloads. It is stored as a draft is, under a language of its own.

/** No language has this id. */
export const INPUT_LANGUAGE = "own input";
const CLOSED = "own input is closed";
/** A longer input is not stored, since a few of them would crowd out the code. The manual states this limit. */
const MOST_CHARACTERS = 20_000;

export class OwnInput {
  #box;
  #area;
  #drafts;
  #versions;

  /**
   * @param {HTMLDetailsElement} box @param {HTMLTextAreaElement} area
   * @param {import("./drafts.js").Drafts} drafts @param {import("./versions.js").Versions} versions
   */
  constructor(box, area, drafts, versions) {
    this.#box = box;
    this.#area = area;
    this.#drafts = drafts;
    this.#versions = versions;
    area.value = drafts.load(INPUT_LANGUAGE) ?? "";
    if (area.value) box.open = !drafts.load(CLOSED);
    area.addEventListener("input", () => this.#save());
    area.addEventListener("focus", () => this.#keepOtherTabs());
    box.addEventListener("toggle", () => drafts.save(CLOSED, box.open ? null : "yes"));
    // The results ask for this when a failing input is to be run.
    area.addEventListener("replace", (event) => this.replace(/** @type {CustomEvent<string>} */ (event).detail));
  }

  /** @param {string} text */
  replace(text) {
    this.#keepOtherTabs();
    if (text !== this.#area.value) this.#keep(this.#area.value);
    this.#area.value = text;
    this.#box.open = true;
    this.#save();
  }

  #keepOtherTabs() {
    const stored = this.#drafts.load(INPUT_LANGUAGE) ?? "";
    if (stored !== this.#area.value) this.#keep(stored);
  }

  /** @param {string} text */
  #keep(text) {
    if (text.length <= MOST_CHARACTERS) this.#versions.keep(text, INPUT_LANGUAGE, "Your own input");
  }

  #save() {
    const text = this.#area.value;
    this.#drafts.save(INPUT_LANGUAGE, text && text.length <= MOST_CHARACTERS ? text : null);
  }
}
