// @ts-check
// What every page gains from script: local times, countdowns, copy buttons and confirmations.
import "./panel.js";

/** How far this computer's clock is behind the judge's, whose clock decides contests. */
const lag = Date.parse(document.documentElement.dataset.now ?? "") - Date.now();

/** @param {string} selector */
function all(selector) {
  return [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
function showLocalTimes() {
  for (const time of all("time:not([title])")) {
    time.title = time.textContent ?? "";
    time.textContent = local.format(Date.parse(time.getAttribute("datetime") ?? ""));
  }
}
showLocalTimes();
document.addEventListener("inserted", showLocalTimes);

/** @param {HTMLElement} clock */
function countDown(clock) {
  const left = Math.ceil((Date.parse(clock.dataset.until ?? "") - Date.now() - lag) / 1000);
  if (left <= 0) {
    if ("reload" in clock.dataset) location.reload();
    else clock.textContent = "is over";
    return;
  }
  const days = Math.floor(left / 86400);
  const rest = new Date(left * 1000).toISOString().slice(11, 19);
  clock.textContent = `${days ? `${days} d ` : ""}${rest} ${clock.dataset.words}`;
  setTimeout(countDown, 250, clock);
}
all("[data-until]").forEach(countDown);

/** The clipboard API exists only over TLS and on localhost. @param {HTMLElement} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    return true;
  } catch {
    getSelection()?.selectAllChildren(text);
    return document.execCommand("copy");
  }
}

for (const figure of all("[data-copy]")) {
  const [caption, text] = [figure.querySelector("figcaption"), figure.querySelector("pre")];
  if (!caption || !text) continue;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Copy" });
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    button.textContent = (await copy(text)) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  caption.append(button);
}

for (const form of all("form[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}
