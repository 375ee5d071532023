// @ts-check
// Tribunal's adapter for Node's test runner. It starts a file once for each test, with the arguments
// that it was given itself. A test's subtests count as a part of it.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** @typedef {import("./reporter.mjs").Ended} Ended */

const MAX_TEXT = 4000;
const MAX_OUTPUT = 64 << 20;
const SELECTION = new URL("selection.mjs", import.meta.url).href;
const REPORTER = new URL("reporter.mjs", import.meta.url).href;
const [token, ...request] = readFileSync(0, "utf8").split("\n");

/** @param {string} word */
function values(word) {
  return request.filter((line) => line.startsWith(`${word} `)).map((line) => line.slice(word.length + 1));
}

/** @param {string} text */
function line(text) {
  writeSync(3, `${token} ${text}\n`);
}

/**
 * Returns a pattern for exactly this name, without spaces.
 * @param {string} name
 */
function patternFor(name) {
  return `^${name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s")}$`;
}

/**
 * Runs a file, or only the test in it that has this id. Returns the tests that ended, by their ids.
 * @param {string} file
 * @param {string} [id]
 */
function run(file, id) {
  const log = join(tmpdir(), `.log-${token.slice(0, 6)}`);
  const options = [`--test-reporter=${REPORTER}`, `--test-reporter-destination=${log}`, `--import=${REPORTER}`];
  if (id !== undefined) {
    const name = id.slice(id.lastIndexOf("::") + 2);
    options.push(`--test-name-pattern=${patternFor(name)}`, `--import=${SELECTION}`);
  }
  const child = spawnSync(process.execPath, [...process.argv.slice(2), ...options, `./${file}`], {
    encoding: "utf8",
    env: { ...process.env, TRIBUNAL_TEST: id },
    maxBuffer: MAX_OUTPUT,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
  rmSync(log, { force: true });

  /** @type {Ended[]} */
  const all = lines.map((text) => JSON.parse(text));
  if (all.some((test) => test.isTampered)) line("tampered");
  /** @type {Map<string, Ended>} */
  const ended = new Map();
  /** @param {Ended} test */
  const idOf = (test) => [file, ...test.names].join("::").replace(/\n/g, " ");
  // A subtest ends before its test, which takes over the first failure among them.
  for (const test of all.filter((each) => !each.isSuite)) {
    const subtests = [...ended].filter(([id]) => id.startsWith(`${idOf(test)}::`));
    subtests.forEach(([id]) => ended.delete(id));
    const failed = subtests.find(([, subtest]) => ["fail", "error"].includes(subtest.status));
    const earlier = ended.get(idOf(test));
    if (earlier === undefined || earlier.status === "pass") ended.set(idOf(test), failed?.[1] ?? test);
  }
  return { ended, output: child.stdout ?? "", stderr: child.stderr ?? "", code: child.status };
}

/** @param {string} stack */
function ownFrames(stack) {
  const isOwn = (/** @type {string} */ frame) => values("own").some((own) => frame.includes(`${resolve(own)}:`));
  return stack.split("\n").filter(isOwn).slice(0, 8).join("\n");
}

/**
 * @param {Ended | undefined} test
 * @param {ReturnType<typeof run>} result
 */
function finish(test, { output, stderr }) {
  const thrown = stderr.match(/^\w*Error\b.*/m)?.[0] ?? "the program ended before the test did";
  const sections = test?.sections ?? { message: thrown, trace: stderr };
  for (const [name, text] of Object.entries({ ...sections, trace: ownFrames(sections.trace ?? ""), output })) {
    if (text) line(`${name}\n${text.slice(0, MAX_TEXT)}`);
  }
  line(test?.status ?? "error");
}

for (const file of values("file")) {
  for (const id of values("test").filter((each) => each.startsWith(`${file}::`))) {
    line(`start ${id}`);
    const result = run(file, id);
    finish(result.ended.get(id), result);
  }
  if (values("test").length === 0) {
    const result = run(file);
    if (result.ended.size === 0 && result.code !== 0) {
      line(`broken ${file}`);
      finish(undefined, result);
    }
    for (const [id, test] of result.ended) {
      line(`start ${id}`);
      finish(test, result);
    }
  }
}
