// @ts-check
// The colours behind the roles of marks.py, as [light, dark]. The first six classes follow
// Okabe and Ito, and the other four differ from them in lightness as well as in hue.

import { item } from "./decode.js";

const SHADES = {
  ink: ["#1b1d26", "#eceef4"],
  muted: ["#5f6475", "#a3a9bb"],
  faint: ["#b4b8c6", "#565c6f"],
  grid: ["#e9eaf0", "#262a36"],
  paper: ["#ffffff", "#12141b"],
  model: ["#6b3fc0", "#b197fc"],
  best: ["#00855c", "#35d6a0"],
  alert: ["#d1204a", "#ff6b88"],
  heldout: ["#8a5a1c", "#e3c18b"],
  class0: ["#0072b2", "#4aa8f0"],
  class1: ["#e68a00", "#ffab2e"],
  class2: ["#009e73", "#2cc79b"],
  class3: ["#cc79a7", "#ec9bc8"],
  class4: ["#45bfe0", "#a5e8f7"],
  class5: ["#9b9420", "#f0e442"],
  class6: ["#882255", "#d9578f"],
  class7: ["#2b2a80", "#7f7fe8"],
  class8: ["#b8400a", "#f0713a"],
  class9: ["#6e7680", "#d5d9e0"],
};
const CLASS_COLORS = Object.keys(SHADES).filter((role) => role.startsWith("class"));
const CLASS_SHAPES = ["circle", "triangle", "square", "diamond", "wedge", "plus"];

/** The role that colours class k. @param {number} k */
export const classColor = (k) => CLASS_COLORS[k % CLASS_COLORS.length];

/** The shape that marks class k. @param {number} k */
export const classShape = (k) => CLASS_SHAPES[k % CLASS_SHAPES.length];

export const FONTS =
  '"Source Sans", "Segoe UI", "Helvetica Neue", Arial, ' +
  '"Segoe UI Symbol", "Apple Symbols", "DejaVu Sans", ' + // or ‖ and ∇ would be Chinese-wide
  '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';
const SMALLEST_TYPE = 15;

/**
 * Type and marks grow with the stage.
 * @param {boolean} dark @param {number} w @param {number} h
 * @returns {Look}
 */
export function lookFor(dark, w, h) {
  const font = Math.round(Math.max(SMALLEST_TYPE, Math.min(w / 68, h / 31)));
  const colors = Object.fromEntries(Object.entries(SHADES).map(([k, pair]) => [k, pair[+dark]]));
  return { dark, colors, font, unit: font / SMALLEST_TYPE };
}

/** @param {Look} look @param {Mark} mark @param {number} i */
export const colorOf = (look, mark, i) => look.colors[item(mark.color, item(mark.group, i))];

/** @type {Map<string, Uint32Array>} */
const ramps = new Map();

/**
 * The RGBA pixel for each of a field's 256 levels.
 * @param {Look} look @param {Mark} mark
 */
export function rampOf(look, mark) {
  const key = `${look.dark} ${mark.scale} ${mark.color}`;
  const known = ramps.get(key);
  if (known) return known;
  const pixels = new Uint8ClampedArray(1024);
  for (let level = 0; level < 255; level++) {
    let [role, strength] = [mark.color, level / 254];
    if (mark.scale === "signed")
      [role, strength] = [`class${+(level > 127)}`, Math.abs(level / 127 - 1)];
    if (mark.scale === "regions") [role, strength] = [classColor(level), 1];
    const rgb = parseInt(look.colors[role].slice(1), 16);
    pixels.set([rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255 * strength], 4 * level);
  }
  const ramp = new Uint32Array(pixels.buffer);
  ramps.set(key, ramp);
  return ramp;
}
