// @ts-check
// Sends the editor's form without leaving the page, and keeps the panel of a submission or run live.
// The server holds each request for the panel until it has something new.

const outcome = document.getElementById("outcome");
const announcer = document.getElementById("announcer");
const form = document.getElementById("solve");

/** The only markup that script ever inserts is a part of a page, which the server has escaped. */
const trust = { createHTML: (/** @type {string} */ markup) => markup };
const policy = /** @type {typeof trust} */ (Reflect.get(window, "trustedTypes")?.createPolicy("panel", trust) ?? trust);

let following = new AbortController();
/** The requests that are under way or only just sent. @type {Set<string>} */
const sending = new Set();

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} message */
function complain(message) {
  const alert = Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: message });
  outcome?.querySelector(":scope > .alert")?.remove();
  outcome?.prepend(alert);
  alert.scrollIntoView({ block: "nearest" });
}

/** @param {Response} response */
async function reasonOf(response) {
  const reason = await response.json().then((reply) => reply.error, () => null);
  if (response.status === 401) return "You are logged out. Reload the page to log in; your draft is kept.";
  return reason ?? `The judge answered with status ${response.status}. Try again.`;
}

/** Brings the list of submissions under the editor up to date. @param {AbortSignal} signal */
async function refreshRecent(signal) {
  const page = document.createElement("template");
  const markup = await fetch(location.pathname, { signal }).then((response) => response.text()).catch(() => "");
  page.innerHTML = policy.createHTML(markup);
  const recent = page.content.querySelector(".results > .recent");
  if (!recent) return;
  document.querySelector(".results > .recent")?.replaceWith(recent);
  recent.dispatchEvent(new Event("inserted", { bubbles: true }));
}

/** Shows the panel at `address` until it is done. @param {string} address @param {string} seen */
async function follow(address, seen) {
  following.abort();
  const { signal } = (following = new AbortController());
  while (outcome && !signal.aborted) {
    try {
      const response = await fetch(`${address}/panel?seen=${seen}`, { signal, headers: { accept: "application/json" } });
      if (response.status >= 500) throw new Error(response.statusText);
      if (!response.ok) return complain(await reasonOf(response));
      outcome.innerHTML = policy.createHTML(await response.text());
    } catch {
      if (signal.aborted) return;
      complain("The judge cannot be reached. A submission is safe with it, and this page keeps trying.");
      await pause(2000);
      continue;
    }
    const { version = "", summary = "", done } = /** @type {HTMLElement} */ (outcome.firstElementChild).dataset;
    if (announcer && announcer.textContent !== summary) announcer.textContent = summary;
    if (form && (!seen || done !== undefined)) {
      outcome.querySelector(".work")?.scrollIntoView({ block: "nearest" });
      outcome.parentElement?.scrollTo(0, 0);
    }
    if (done !== undefined) return form && address.startsWith("/submissions/") ? refreshRecent(signal) : undefined;
    seen = version;
    await pause(30);
  }
}

/** @param {string} action @param {URLSearchParams} body */
async function send(action, body) {
  try {
    const response = await fetch(action, { method: "POST", body, headers: { accept: "application/json" } });
    if (response.ok) void follow((await response.json()).location, "");
    else complain(await reasonOf(response));
  } catch {
    complain("The judge cannot be reached. Your draft is kept; look under Submissions before you send it again.");
  }
}

if (form instanceof HTMLFormElement) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const body = new URLSearchParams(fields.filter(([name]) => name !== "input" || action.endsWith("/run")));
    const request = `${action}?${body}`;
    if (sending.has(request)) return;
    sending.add(request);
    await send(action, body);
    // A double click is one submission.
    await pause(300);
    sending.delete(request);
  });
}

outcome?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) void send(event.target.getAttribute("action") ?? "", new URLSearchParams());
});

const first = outcome?.firstElementChild;
if (first instanceof HTMLElement && !("done" in first.dataset)) void follow(first.dataset.address ?? "", first.dataset.version ?? "");
