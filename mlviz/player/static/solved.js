// @ts-check
// Which exercises were solved. This stays in the browser, and outlasts a reload.

import { keepDone } from "./ticking.js";

const KEY = "mlviz-solved";

/** @type {Set<string>} "page/exercise/seed"; all there is where the browser refuses storage */
const solved = new Set();

function readSolved() {
  try {
    for (const entry of JSON.parse(localStorage.getItem(KEY) ?? "[]")) solved.add(`${entry}`);
  } catch {}
  return solved;
}

/** @param {string} page @param {string} name @param {string} seed */
export function keepSolved(page, name, seed) {
  keepDone(`${page}/${name}`);
  readSolved().add(`${page}/${name}/${seed}`);
  try {
    localStorage.setItem(KEY, JSON.stringify([...solved]));
  } catch {}
}

/**
 * Whether an exercise was solved with this seed or, without one, with any seed.
 * @param {string} page @param {string} name @param {string} [seed]
 */
export function isSolved(page, name, seed) {
  if (seed !== undefined) return readSolved().has(`${page}/${name}/${seed}`);
  return [...readSolved()].some((entry) => entry.startsWith(`${page}/${name}/`));
}
