// @ts-check
// Ticks for what was done: "page", "page/exercise" or "course/lecture", as `data-done` names it.
// They stay in the browser. A style draws them, so they also reach links that are shown later.

import { say } from "./words.js";

const KEY = "mlviz-done";
const style = document.createElement("style");

/** @returns {string[]} */
function readDone() {
  try {
    return [...JSON.parse(localStorage.getItem(KEY) ?? "[]")].map(String);
  } catch {
    return [];
  }
}

/** @param {string} name */
export function keepDone(name) {
  const done = readDone();
  if (done.includes(name)) return;
  try {
    localStorage.setItem(KEY, JSON.stringify([...done, name]));
  } catch {}
  drawTicks();
}

function drawTicks() {
  const links = readDone().map((name) => `[data-done="${CSS.escape(name)}"]`);
  const tick = `content: "✓"; content: "✓" / "${CSS.escape(say("done"))}"`;
  style.textContent = `:is(${links.join()})::after { ${tick} }`;
}

/** Draw the ticks, and follow what is done in other tabs. */
export function showTicks() {
  document.head.append(style);
  addEventListener("storage", drawTicks);
  addEventListener("pageshow", drawTicks);
  drawTicks();
}
