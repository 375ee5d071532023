// @ts-check
// A pane shows one submission, run or search, and keeps its panel live. The server holds each request
// for the panel until it has something new.

import { fill, parse } from "./fragments.js";

const announcer = document.getElementById("announcer");

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Response} response @returns {Promise<string>} */
export async function reasonOf(response) {
  const reason = await response.json().then((reply) => reply.error, () => null);
  if (response.status === 401) return "You are logged out. Reload the page to log in; your draft is kept.";
  return reason ?? `The judge answered with status ${response.status}. Try again.`;
}

export class Pane {
  #following = new AbortController();
  #element;
  #shown;
  #title;

  /** @param {HTMLElement} element @param {string} title What it is called until it has a panel. */
  constructor(element, title) {
    this.#element = element;
    this.#shown = /** @type {HTMLElement} */ (element.querySelector(".shown"));
    this.#title = title;
    const panel = this.#shown.querySelector(".panel:not([data-done])");
    if (panel instanceof HTMLElement) void this.follow(panel.dataset.address ?? "", panel.dataset.version);
  }

  reveal() {
    this.#element.hidden = false;
    if (this.#element instanceof HTMLDetailsElement) this.#element.open = true;
    this.#element.scrollIntoView({ block: "nearest" });
  }

  /** Shows a message in place of the panel, which would pass for the new result. @param {string} message */
  refuse(message) {
    this.#following.abort();
    this.#shown.replaceChildren();
    this.#summarise(this.#title, "not started", "bad");
    this.warn(message);
    this.reveal();
  }

  /** @param {string} message */
  warn(message) {
    this.#shown.querySelector(":scope > .alert")?.remove();
    this.#shown.prepend(Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: message }));
  }

  /** Shows the panel at `address` until it is done, or another takes its place. @param {string} address */
  async follow(address, seen = "") {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    while (!signal.aborted) {
      try {
        const response = await fetch(`${address}/panel?seen=${seen}`, { signal, headers: { accept: "application/json" } });
        if (response.status >= 500) throw new Error(response.statusText);
        if (!response.ok) return this.warn(await reasonOf(response));
        fill(this.#shown, parse(await response.text()).childNodes);
      } catch {
        if (signal.aborted) return;
        this.warn("The judge cannot be reached. A submission is safe with it, and this page keeps trying.");
        await pause(2000);
        continue;
      }
      const { version = "", title = "", summary = "", tone = "", done } = /** @type {HTMLElement} */ (this.#shown.firstElementChild).dataset;
      this.#summarise(title, summary, tone);
      if (!seen) this.reveal();
      if (done !== undefined) return;
      seen = version;
      await pause(30);
    }
  }

  /** @param {string} title @param {string} summary @param {string} tone */
  #summarise(title, summary, tone) {
    const pill = Object.assign(document.createElement("span"), { className: `pill ${tone}`, textContent: summary });
    this.#element.querySelector(":scope > summary")?.replaceChildren(`${title} `, pill);
    const spoken = `${title}: ${summary}`;
    if (announcer && announcer.textContent !== spoken) announcer.textContent = spoken;
  }
}
