// @ts-check
// Single-key shortcuts can be turned off: speech input and a stray finger would set them off.

const KEY = "mlviz-shortcuts";
let areOn = true;
try {
  areOn = localStorage.getItem(KEY) !== "off";
} catch {} // a browser may refuse, as in another site's frame

export const shortcutsAreOn = () => areOn;

/** @param {boolean} on */
export function turnShortcuts(on) {
  areOn = on;
  try {
    localStorage.setItem(KEY, on ? "on" : "off");
  } catch {}
}

/**
 * Whether a key is a letter, digit or space that is to be left alone.
 * @param {string} key
 */
export const isTurnedOff = (key) => !areOn && key.length === 1;
