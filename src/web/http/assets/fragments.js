// @ts-check
// Puts markup from the server into the page. It is the only markup that script ever inserts, and the
// server has escaped it.

const trust = { createHTML: (/** @type {string} */ markup) => markup };
const policy = /** @type {typeof trust} */ (Reflect.get(window, "trustedTypes")?.createPolicy("panel", trust) ?? trust);

/** @param {string} markup */
export function parse(markup) {
  const template = document.createElement("template");
  template.innerHTML = policy.createHTML(markup);
  return template.content;
}

/** Fetches the page afresh, and returns its element that matches, if that works. @param {string} selector */
export async function fetchPart(selector) {
  const markup = await fetch(location.href).then((response) => response.text()).catch(() => "");
  return parse(markup).querySelector(selector);
}

/** @param {Element} parent @param {Iterable<Node>} nodes */
export function fill(parent, nodes) {
  parent.replaceChildren(...nodes);
  parent.dispatchEvent(new Event("inserted", { bubbles: true }));
}
