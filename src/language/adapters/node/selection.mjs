// @ts-check
// Leaves out the suites that the wanted test is not in. Node 20 selects tests by their own name alone,
// which tests of several suites may share.

import { createRequire, syncBuiltinESMExports } from "node:module";

const wantedId = process.env.TRIBUNAL_TEST ?? "";
const runner = createRequire(import.meta.url)("node:test");

for (const key of ["describe", "suite"].filter((each) => each in runner)) {
  const original = runner[key];
  /** @param {unknown[]} parts */
  const selective = (...parts) => {
    const [name] = parts;
    const isOther = typeof name === "string" && !wantedId.includes(`::${name.replaceAll("\n", " ")}::`);
    return isOther ? Promise.resolve() : original(...parts);
  };
  runner[key] = Object.assign(selective, original);
}
syncBuiltinESMExports();
