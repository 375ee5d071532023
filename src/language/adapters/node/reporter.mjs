// @ts-check
// A reporter for Node's test runner, which runs in the tests' own process. It writes a line of JSON for
// each test that has ended, and `adapter.mjs` reads those.

import assert from "node:assert";
import { inspect } from "node:util";

/**
 * @typedef {object} Ended
 * @property {string[]} names The names of the suites around the test, and then its own.
 * @property {"pass" | "fail" | "error" | "skip"} status
 * @property {Record<string, string>} sections
 * @property {boolean} isSuite
 * @property {boolean} isTampered
 */

const holders = /** @type {Record<string, unknown>[]} */ (/** @type {unknown} */ ([assert, assert.strict]));
const originals = holders.map((holder) => Object.entries(holder));

function isTampered() {
  const isChanged = holders.some((holder, index) => originals[index].some(([name, value]) => holder[name] !== value));
  try {
    assert.deepStrictEqual([1], [2]);
    return true;
  } catch {
    return isChanged;
  }
}

/**
 * @param {any} data The data of an event `test:pass` or `test:fail`.
 * @returns {Pick<Ended, "status" | "sections">}
 */
function outcome(data) {
  const error = data.details?.error?.cause ?? data.details?.error;
  if (data.skip !== undefined || data.todo !== undefined) return { status: "skip", sections: {} };
  if (error === undefined) return { status: "pass", sections: {} };
  if (error?.code !== "ERR_ASSERTION") {
    return { status: "error", sections: { message: String(error), trace: String(error?.stack ?? "") } };
  }
  const isComparison = /^(deep)?(strict)?equal$|^==$/i.test(error.operator);
  const expected = inspect(error.expected);
  const got = inspect(error.actual);
  if (!isComparison) return { status: "fail", sections: { message: error.message } };
  const message = error.generatedMessage ? error.message.split("\n")[0].replace(/:$/, "") : error.message;
  return { status: "fail", sections: { message, expected, got } };
}

/** @param {AsyncIterable<{type: string, data: any}>} events */
export default async function* report(events) {
  /** @type {string[]} */
  const names = [];
  for await (const { type, data } of events) {
    if (type === "test:start") {
      names.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const isSuite = data.details?.type === "suite";
      /** @type {Ended} */
      const ended = { names: names.slice(0, data.nesting + 1), isSuite, isTampered: isTampered(), ...outcome(data) };
      yield `${JSON.stringify(ended)}\n`;
    }
  }
}
