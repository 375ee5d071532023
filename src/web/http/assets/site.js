// @ts-check
// What every page gains from script: local times, countdowns, live standings, copy buttons and
// confirmations.
import { copyFor } from "./clipboard.js";
import { fetchPart, fill } from "./fragments.js";
import "./panel.js";

/** Standings are fetched this often, or less often if the judge is slow to send them. */
const STANDINGS_PAUSE_MS = 10_000;
const STANDINGS_PAUSE_FACTOR = 100;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
/** This computer's time when the page began to arrive, which may be long before this script runs. */
const arrival = Date.now() - (performance.now() - navigation.responseStart);
/** How far this computer's clock is behind the judge's, whose clock decides contests. */
const lag = Date.parse(document.documentElement.dataset.now ?? "") - arrival;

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
    else clock.textContent = clock.dataset.over ?? "is over";
    return;
  }
  const days = Math.floor(left / 86400);
  const rest = new Date(left * 1000).toISOString().slice(11, 19);
  clock.textContent = `${days ? `${days} d ` : ""}${rest} ${clock.dataset.words}`;
  setTimeout(countDown, 250, clock);
}
all("[data-until]").forEach(countDown);

/** @param {HTMLElement} standings */
async function keepLive(standings) {
  const start = performance.now();
  const fresh = document.hidden ? null : await fetchPart("[data-live]");
  if (fresh) {
    const scrollLeft = standings.querySelector(".sheet")?.scrollLeft ?? 0;
    const hadFocus = standings.contains(document.activeElement);
    fill(standings, fresh.childNodes);
    const sheet = /** @type {HTMLElement | null} */ (standings.querySelector(".sheet"));
    sheet?.scrollTo(scrollLeft, 0);
    if (hadFocus) sheet?.focus({ preventScroll: true });
  }
  const wanted = (performance.now() - start) * STANDINGS_PAUSE_FACTOR;
  setTimeout(keepLive, Math.min(Math.max(STANDINGS_PAUSE_MS, wanted), 6 * STANDINGS_PAUSE_MS), standings);
}
for (const standings of all("[data-live]")) setTimeout(keepLive, STANDINGS_PAUSE_MS, standings);

for (const figure of all("[data-copy]")) {
  const [caption, text] = [figure.querySelector("figcaption"), figure.querySelector("pre")];
  if (!caption || !text) continue;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Copy" });
  button.ariaLive = "polite";
  button.addEventListener("click", () => copyFor(button, text.textContent ?? ""));
  caption.append(button);
}

for (const form of all("form[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}
