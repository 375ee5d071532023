// @ts-check
// Makes a code editor of the form #solve, which also works without script. The textarea stays the
// only holder of the text and the only taker of input, so IMEs, screen readers and the form see an
// ordinary field. Nothing is intercepted during a composition.
//
// No text is discarded. The field is saved as its language's draft at every key. It is also kept as a
// version before anything replaces it, and whenever it is run, submitted or left.

import { Drafts } from "./drafts.js";
import * as editing from "./editing.js";
import { Field } from "./field.js";
import { Highlighter, parseSyntax } from "./highlight.js";
import { INPUT_LANGUAGE, OwnInput } from "./own_input.js";
import { formatSize, readSource } from "./upload.js";
import { Versions } from "./versions.js";
import { View } from "./view.js";

/** The `keyCode` of a key that an IME has taken. Safari sends one just after a composition ends. */
const IME_KEY = 229;
/** Typing over a selection of this many characters, or over all the text, counts as replacing it. */
const LARGE_SELECTION = 40;

/** @template {Element} T @param {string} selector @param {new () => T} kind */
function find(selector, kind) {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the editor needs ${selector}`);
}

class Editor {
  #box = find("#solve .editor", HTMLElement);
  #area = find("#source", HTMLTextAreaElement);
  #select = find("#language", HTMLSelectElement);
  #status = find("#editor-status", HTMLElement);
  #field = new Field(this.#area);
  #code = new Highlighter(parseSyntax(undefined));
  #view = new View(this.#box, this.#area, () => this.#code);
  /** The language of the text in the field. */
  #language = this.#select.value;
  /** The draft as this page last read or wrote it. @type {string | null} */
  #draft = null;
  /** Whether the field holds another tab's typing, which that tab keeps. */
  #isFollowing = false;
  #loading = false;
  /** Whether Escape has freed the next Tab to move the focus. */
  #escaped = false;
  #drafts;
  #versions;
  #ownInput;
  #maxBytes;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    const problem = form.dataset.draft ?? location.pathname;
    this.#drafts = new Drafts(problem);
    this.#versions = new Versions(problem);
    this.#ownInput = new OwnInput(find("#own", HTMLDetailsElement), find("#input", HTMLTextAreaElement), this.#drafts, this.#versions);
    this.#maxBytes = Number(form.dataset.maxBytes) || Infinity;
    this.#listenToTyping();
    this.#listenToControls();
    form.addEventListener("keydown", (event) => this.#shortcut(event));
    // A page that is frozen, or kept for going back, hears of no change until it is in use again.
    for (const name of ["storage", "pageshow", "focus"]) window.addEventListener(name, () => this.#follow());
    window.addEventListener("pagehide", () => this.#keep("when you left"));
    document.addEventListener("visibilitychange", () => document.hidden && this.#keep("when you left"));
    form.addEventListener("submit", (event) => this.#keep(event.submitter?.id === "run" ? "as run" : "as submitted"));

    const submission = this.#area.defaultValue;
    if (this.#area.value !== submission) this.#keep("typed while the page loaded");
    const last = submission ? undefined : this.#options.find(({ value }) => value === this.#drafts.lastLanguage);
    this.#open(last?.value ?? this.#language);
    if (submission) {
      this.#replace(submission, "before Edit", "Opened the submission.");
      // A reload, or coming back, must show the draft and not open the submission again.
      const address = new URL(location.href);
      address.searchParams.delete("edit");
      history.replaceState(null, "", address);
    }
  }

  get #options() {
    return [...this.#select.options].filter((option) => !option.disabled);
  }

  get #data() {
    return this.#options.find(({ value }) => value === this.#language)?.dataset ?? {};
  }

  get #starter() {
    return (this.#data.starter ?? "").replace(/\r\n?/g, "\n");
  }

  #listenToTyping() {
    const area = this.#area;
    area.addEventListener("keydown", (event) => this.#key(event));
    area.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    area.addEventListener("blur", () => (this.#escaped = false));
    area.addEventListener("input", () => {
      this.#redraw();
      if (!this.#loading) this.#save();
    });
  }

  #listenToControls() {
    // A choice that the browser restores on going back would not match the text.
    this.#select.setAttribute("autocomplete", "off");
    this.#select.addEventListener("change", () => this.#switchTo(this.#select.value));
    find("#reset-code", HTMLElement).addEventListener("click", () => {
      if (this.#area.value !== this.#starter) this.#replace(this.#starter, "before Reset", "Reset to the starter code.");
    });
    find("#show-versions", HTMLElement).addEventListener("click", () => {
      this.#versions.show(find("#versions", HTMLDialogElement), (version) => this.#restore(version));
    });
    const picker = find("#upload", HTMLInputElement);
    picker.addEventListener("change", async () => {
      await this.#upload([...(picker.files ?? [])]);
      // Choosing the same file again must count as a change.
      picker.value = "";
    });
    for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      this.#box.addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        this.#box.classList.toggle("dropping", name === "dragover");
        if (name === "drop") this.#upload([...event.dataTransfer.files]);
      });
    }
  }

  /** @param {string} language */
  #switchTo(language) {
    if (language === this.#language) return;
    this.#keep("before a change of language");
    this.#drafts.rememberLanguage(language);
    this.#open(language);
  }

  /** Shows a language's draft, or its starter. @param {string} language */
  #open(language) {
    this.#select.value = this.#language = language;
    this.#code = new Highlighter(parseSyntax(this.#data.syntax));
    this.#draft = this.#drafts.load(language);
    this.#field.load(this.#draft ?? this.#starter);
    this.#isFollowing = false;
    this.#say("");
    this.#redraw();
  }

  /** Takes up a draft that another tab has saved, which the next key here would overwrite. */
  #follow() {
    const draft = this.#drafts.load(this.#language);
    if (draft === this.#draft) return;
    if (!this.#isFollowing) this.#keep("before it was changed on another page");
    this.#isFollowing = true;
    this.#draft = draft;
    this.#loading = true;
    this.#field.adopt(draft ?? this.#starter);
    this.#loading = false;
    this.#say("Changed on another page. Versions has the earlier code.");
  }

  /** Keeps the field's text, or another of its language, as a version. Returns why that failed, if it did.
   * @param {string} occasion */
  #keep(occasion, text = this.#area.value) {
    const name = this.#select.querySelector(`option[value="${CSS.escape(this.#language)}"]`)?.textContent;
    return text === this.#starter ? "" : this.#versions.keep(text, this.#language, `${name}, ${occasion}`);
  }

  /** @param {import("./versions.js").Version} version */
  #restore({ text, language }) {
    if (language === INPUT_LANGUAGE) return this.#ownInput.replace(text);
    if (this.#options.some(({ value }) => value === language)) this.#switchTo(language);
    this.#replace(text, "before a version was brought back", "Brought back.");
  }

  #redraw() {
    this.#code.update(this.#area.value);
    this.#view.refresh();
  }

  /** Saves the draft. A warning is shown in place of the news. */
  #save(news = "") {
    const text = this.#area.value;
    const stored = this.#drafts.load(this.#language);
    if (stored !== null && stored !== this.#draft) this.#keep("from another tab", stored);
    if (this.#isFollowing) this.#keep("from another tab", this.#draft ?? "");
    this.#isFollowing = false;
    this.#drafts.rememberLanguage(this.#language);
    this.#draft = text === this.#starter ? null : text;
    const fault = this.#drafts.save(this.#language, this.#draft);
    // A UTF-16 unit is at most three bytes of UTF-8.
    const large = text.length * 3 > this.#maxBytes && new TextEncoder().encode(text).length > this.#maxBytes;
    const warning = fault || (large ? `The code is over the limit of ${formatSize(this.#maxBytes)}. Shorten it to submit.` : "");
    this.#say(warning || news, Boolean(warning));
  }

  /** @param {string} text */
  #say(text, warning = false) {
    // Screen readers would repeat a warning at every key if it were set again.
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#status.classList.toggle("warning", warning);
  }

  /** @param {string} text @param {string} occasion Names the version that is kept. @param {string} news */
  #replace(text, occasion, news) {
    const replacesCode = ![text, this.#starter].includes(this.#area.value) && this.#area.value.trim();
    const fault = replacesCode && this.#keep(occasion);
    if (fault && !confirm("This browser cannot store a version of your present code. Replace it all the same?")) return;
    this.#field.replaceAll(text);
    this.#save(replacesCode && !fault ? `${news} Versions has the earlier code.` : news);
  }

  /** @param {File[]} files */
  async #upload(files) {
    const [file] = files;
    if (!file) return;
    if (files.length > 1 || /\.zip$/i.test(file.name)) return this.#offerAsUpload(files);
    const read = await readSource(file, this.#maxBytes);
    if ("refusal" in read) return this.#say(read.refusal, true);
    const name = file.name.toLowerCase();
    const fitting = this.#options.filter(({ dataset }) =>
      dataset.extensions?.split(/[\s,]+/).some((extension) => name.endsWith(`.${extension}`)));
    const option = fitting.find(({ value }) => value === this.#language) ?? fitting[0];
    if (option) this.#switchTo(option.value);
    const language = option ? ` as ${option.text}.` : ". Its name does not tell the language, so check that.";
    this.#replace(read.text, `before ${file.name} was opened`, `Loaded ${file.name}${language}`);
  }

  /** @param {File[]} files */
  #offerAsUpload(files) {
    const chosen = new DataTransfer();
    for (const file of files) chosen.items.add(file);
    find("#files", HTMLInputElement).files = chosen.files;
    find("#several", HTMLDetailsElement).open = true;
    this.#say("The editor holds one file, so these wait below it. Choose “Submit these”.");
  }

  /** @param {KeyboardEvent} event */
  #belongsToIme(event) {
    return this.#field.composing || event.isComposing || event.keyCode === IME_KEY;
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    if (this.#belongsToIme(event) || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    const id = event.key === "Enter" ? "submit" : event.key === "'" ? "run" : "";
    if (!id) return;
    event.preventDefault();
    if (!event.repeat) document.getElementById(id)?.click();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (this.#belongsToIme(event) || event.altKey || event.key === "Shift") return;
    const escaped = this.#escaped;
    this.#escaped = event.key === "Escape";
    if (event.ctrlKey || event.metaKey) {
      // On a layout without Latin letters, shortcuts go by the key's place.
      const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
      if (key === "/") this.#perform(event, editing.toggleComment(this.#field.state, this.#code));
      else if (key === "z" || key === "y") this.#travel(event, key === "z" && !event.shiftKey ? "undo" : "redo");
    } else if (event.key === "Tab" && !escaped) {
      this.#perform(event, (event.shiftKey ? editing.dedent : editing.indent)(this.#field.state));
    }
  }

  /** Text is handled here and not by key, which suits every layout and on-screen keyboards.
   * @param {InputEvent} event */
  #beforeInput(event) {
    const { state, closers, busy, composing } = this.#field;
    const selected = state.end - state.start;
    if (!busy && selected >= Math.min(LARGE_SELECTION, state.text.length)) this.#keep("before you typed over it");
    if (busy || composing || event.isComposing || !event.cancelable) return;
    switch (event.inputType) {
      case "insertLineBreak":
        return this.#perform(event, editing.newLine(state, this.#code));
      case "deleteContentBackward":
        return this.#perform(event, editing.backspace(state, closers));
      case "insertText":
        return this.#perform(event, editing.type(state, this.#code, event.data ?? "", closers));
    }
  }

  /** @param {Event} event @param {editing.Edit | undefined} edit */
  #perform(event, edit) {
    if (!edit) return;
    event.preventDefault();
    this.#field.apply(edit);
    this.#view.reveal();
    this.#view.refresh();
  }

  /** @param {Event} event @param {"undo" | "redo"} way */
  #travel(event, way) {
    event.preventDefault();
    this.#field.travel(way);
    this.#view.reveal();
  }
}

const form = document.getElementById("solve");
if (form instanceof HTMLFormElement) new Editor(form);
