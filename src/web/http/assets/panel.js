// @ts-check
// Sends programs without leaving the page, and gives each kind of result to its own pane.

import { copyFor } from "./clipboard.js";
import { fetchPart, fill } from "./fragments.js";
import { Pane, reasonOf } from "./pane.js";

/** A click within this time of a reply is taken for the second half of a double click. */
const DOUBLE_CLICK_MS = 700;

/** @param {string} kind @param {string} title */
function findPane(kind, title) {
  const element = document.getElementById(`${kind}-pane`);
  return element && new Pane(element, title);
}
const verdictPane = findPane("verdict", "Submission");
const runPane = findPane("run", "Run");
const searchPane = findPane("search", "Search");

/** The key that makes a repeat harmless, by path. It is kept until a reply has come. @type {Map<string, string>} */
const keys = new Map();

/** @param {string} action @param {URLSearchParams | FormData} body @param {Pane} pane */
async function send(action, body, pane) {
  const [path] = action.split("?");
  const key = keys.get(path) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keys.set(path, key);
  try {
    const response = await fetch(`${path}?once=${key}`, { method: "POST", body, headers: { accept: "application/json" } });
    const address = response.ok && (await response.json()).location;
    setTimeout(() => keys.get(path) === key && keys.delete(path), DOUBLE_CLICK_MS);
    if (!address) return pane.refuse(await reasonOf(response));
    await pane.follow(address);
    if (pane === verdictPane) await refreshRecent();
  } catch {
    const hasFiles = body instanceof FormData;
    pane.refuse(`The judge cannot be reached${hasFiles ? ", or a file has changed since you chose it" : ""}. It is safe to try again.`);
  }
}

async function refreshRecent() {
  const [shown, fresh] = [document.querySelector(".recent > .shown"), await fetchPart(".recent > .shown")];
  if (!shown || !fresh) return;
  fill(shown, fresh.childNodes);
  shown.parentElement?.removeAttribute("hidden");
}

/** Returns the learner's own input, unless its box is closed. */
function ownInput() {
  const area = document.querySelector("#own[open] #input");
  return area instanceof HTMLTextAreaElement ? area.value : "";
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !form.matches("#solve, #files-form, #outcome form")) return;
  const isRun = submitter?.matches("#run, #run-files");
  const pane = form.closest("#outcome") ? searchPane : isRun ? runPane : verdictPane;
  if (!pane) return;
  event.preventDefault();
  const fields = new FormData(form, submitter);
  fields.set("input", isRun ? ownInput() : "");
  const body = form.id === "files-form" ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  void send(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", body, pane);
});

document.getElementById("outcome")?.addEventListener("click", async ({ target: button }) => {
  if (!(button instanceof HTMLElement) || !button.matches(".copy-input, .run-input")) return;
  const address = button.parentElement?.dataset.input ?? "";
  const response = await fetch(address, { headers: { accept: "application/json" } }).catch(() => undefined);
  if (!response?.ok) {
    const pane = button.closest("#search-pane") ? searchPane : verdictPane;
    return pane?.warn(response ? await reasonOf(response) : "The judge cannot be reached. Try again.");
  }
  const input = await response.text();
  if (button.matches(".copy-input")) return copyFor(button, input);
  document.getElementById("input")?.dispatchEvent(new CustomEvent("replace", { detail: input }));
  document.getElementById(document.querySelector("#several[open] #files:valid") ? "run-files" : "run")?.click();
});
