// @ts-check
// What is under the pointer, and the words for it.

import { countOf, item } from "./decode.js";
import { scalesOf, within } from "./layout.js";
import { numeral } from "./lettering.js";
import { endsOf, fieldBox } from "./marks.js";
import { placer } from "./space.js";

/**
 * Pixels from the pointer to element i.
 * @param {View} view @param {Look} look @param {Mark} mark @param {Pair} pointer
 * @returns {(i: number) => number}
 */
function ruler(view, look, mark, [px, py]) {
  const [to, place] = [scalesOf(view), view.panel.z && placer(view, look, mark)];
  return (i) => {
    if (mark.x2 === undefined) {
      const [x, y] = place ? place(i) : [to.x(item(mark.x, i)), to.y(item(mark.y, i))];
      const radius =
        mark.kind === "Points" ? Math.max(0, item(mark.size, i) / 2 - 5) * look.unit : 0;
      return Math.max(0, Math.hypot(x - px, y - py) - radius);
    }
    const [[x, y], [x2, y2]] = endsOf(mark, i, to);
    if (mark.kind === "Boxes")
      return (px - x) * (px - x2) <= 0 && (py - y) * (py - y2) <= 0 ? 0 : NaN;
    const along = ((px - x) * (x2 - x) + (py - y) * (y2 - y)) / ((x2 - x) ** 2 + (y2 - y) ** 2);
    const t = Math.max(0, Math.min(1, along));
    return Math.hypot(x + t * (x2 - x) - px, y + t * (y2 - y) - py);
  };
}

/**
 * The closest element within reach; of equals, the one on top.
 * @param {View} view @param {Look} look @param {Mark[]} marks @param {Pair} pointer
 */
export function nearest(view, look, marks, pointer, reach = 9) {
  let best = null;
  let least = reach * look.unit;
  for (const mark of marks) {
    const distanceTo = ruler(view, look, mark, pointer);
    for (let i = 0, n = Math.min(countOf(mark), (mark.upto ?? Infinity) + 1); i < n; i++) {
      const distance = distanceTo(i);
      if (distance <= least) [best, least] = [{ mark, i }, distance];
    }
  }
  return best;
}

/**
 * The pointer's place, to the digit that a pixel can tell.
 * @param {View} view @param {Pair} pointer
 */
function coordinates(view, pointer) {
  const to = scalesOf(view);
  if (!view.panel.axes || view.panel.z) return [];
  return /** @type {const} */ (["x", "y"]).map((k, n) => {
    const { label, ticks } = view.panel[k];
    const from = n ? to.fromY : to.fromX;
    const [value, next] = [from(pointer[n]), from(pointer[n] + 1)];
    const step = 10 ** Math.floor(Math.log10(Math.abs(next - value)));
    const away = (/** @type {Tick} */ [place]) => Math.abs(to[k](place) - pointer[n]);
    const named = ticks?.some(([place, text]) => text !== numeral(place));
    const closest = named && ticks?.reduce((a, b) => (away(b) < away(a) ? b : a));
    return `${label || k}: ${closest ? closest[1] : numeral(Math.round(value / step) * step, 14)}`;
  });
}

/** @param {View} view @param {Mark} mark @param {number} i @param {Pair} pointer */
function describe(view, mark, i, pointer) {
  const { panel } = view;
  const name = item(mark.hover, i) || item(mark.label, item(mark.group, i));
  const lines = [mark.value === null ? name : `${name} = ${numeral(item(mark.value, i))}`];
  if (!panel.axes) return lines;
  if (mark.x2 !== undefined) return lines[0] ? [...lines, ...coordinates(view, pointer)] : [];
  for (const k of /** @type {const} */ (["x", "y", "z"]))
    if (panel[k]) lines.push(`${panel[k].label || k}: ${numeral(item(mark[k], i), 6)}`);
  return lines;
}

/** @param {Mark} mark @param {Rect} box @param {Pair} pointer */
function describeField(mark, box, [px, py]) {
  const [rows, columns] = mark.shape;
  const cell = (/** @type {number} */ share, /** @type {number} */ n) =>
    mark.smooth ? Math.round(share * (n - 1)) : Math.min(n - 1, Math.floor(share * n));
  const level =
    mark.grid[cell(1 - (py - box.y) / box.h, rows) * columns + cell((px - box.x) / box.w, columns)];
  const name = mark.hover || mark.label;
  if (level === 255 || !name) return [];
  if (mark.scale === "regions") return [item(name, level)];
  const sign = level === 0 ? "≤" : level === 254 ? "≥" : "≈";
  const near =
    mark.low + (mark.high - mark.low) * (level === 0 ? 0.002 : level === 254 ? 0.998 : level / 254);
  return [`${name} ${sign} ${numeral(near, level % 254 ? 2 : 3)}`];
}

/**
 * Lines for the tooltip, and a tile to enlarge.
 * @param {View} view @param {Look} look @param {Mark[]} marks @param {Pair} pointer
 * @returns {{lines: string[], tile?: Mark}}
 */
export function inspect(view, look, marks, pointer) {
  const ofKind = (/** @type {string} */ kind) =>
    marks.filter((m) => m.kind === kind && m.hover !== null);
  const to = scalesOf(view);
  const field = ofKind("Field").findLast((mark) => within(fieldBox(mark, to), ...pointer));
  const fieldLines = field ? describeField(field, fieldBox(field, to), pointer) : [];
  if (field?.tile) return { lines: fieldLines, tile: field };
  for (const kind of ["Points", "Line", "Segments", "Boxes"]) {
    const hit = nearest(view, look, ofKind(kind), pointer);
    const lines = hit ? describe(view, hit.mark, hit.i, pointer).filter(Boolean) : [];
    if (lines.length) return { lines };
  }
  return { lines: [...fieldLines, ...coordinates(view, pointer)] };
}
