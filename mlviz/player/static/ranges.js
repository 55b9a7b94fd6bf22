// @ts-check
// A panel's ranges when they are not the scene's own: zoomed, or held still.

import { countOf, item, markAt } from "./decode.js";

const THIN = 12; // pixels: a drag no thicker than this zooms along one axis only

/** @param {Panel} panel @param {Adjustment | undefined} change @returns {Panel} */
export const zoomed = (panel, { x, y, camera } = {}) => ({
  ...panel,
  x: { ...panel.x, range: x ?? panel.x.range },
  y: { ...panel.y, range: y ?? panel.y.range },
  camera: camera ?? panel.camera,
});

/**
 * The box that a drag zooms to. With equal aspect it has the plot's shape.
 * @param {View} view @param {Pair} start @param {Pair} end
 * @returns {Rect}
 */
export function zoomBox({ panel, plot }, start, end) {
  const [corner, size] = [
    [plot.x, plot.y],
    [plot.w, plot.h],
  ];
  const reach = [0, 1].map(
    (k) => Math.max(corner[k], Math.min(corner[k] + size[k], end[k])) - start[k],
  );
  const share = Math.max(0.02, ...reach.map((length, k) => Math.abs(length) / size[k]));
  const [[x, w], [y, h]] = [0, 1].map((k) => {
    const thin = Math.abs(reach[k]) < THIN;
    if (thin && !panel.equal) return [corner[k], size[k]];
    const length = panel.equal ? share * size[k] : Math.abs(reach[k]);
    const from = start[k] + reach[k] / 2 - length / 2;
    return [Math.max(corner[k], Math.min(corner[k] + size[k] - length, from)), length];
  });
  return { x, y, w, h };
}

/**
 * Whether the panel has marks at a frame, and all of them are out of its ranges.
 * @param {Panel} panel @param {number} frame
 */
function allOutOfSight(panel, frame) {
  const inside = (/** @type {Axis} */ { range: [a, b] }, /** @type {number} */ v) =>
    (v - a) * (v - b) <= 0;
  const marks = panel.marks
    .map((mark) => markAt(mark, frame))
    .filter((mark) => mark.shown && mark.x !== undefined && !mark.grid && mark.kind !== "Text");
  for (const mark of marks)
    for (let i = 0, n = countOf(mark); i < n; i++)
      if (inside(panel.x, item(mark.x, i)) && inside(panel.y, item(mark.y, i))) return false;
  return marks.length > 0;
}

/**
 * A panel with the ranges that it had before. Under a slider, a diagram and an axis of names take
 * their new ones, as does a panel that would be left empty.
 * @param {Panel} panel @param {Panel} old @param {number} frame
 * @param {boolean} gripped whether one of its own points is being dragged
 * @returns {Panel}
 */
export function heldStill(panel, old, frame, gripped) {
  const hold = (/** @type {Axis} */ axis, /** @type {Axis} */ { range }) =>
    axis.ticks && !gripped && !panel.equal ? axis : { ...axis, range };
  const z = panel.z && old.z && hold(panel.z, old.z);
  const held = { ...panel, x: hold(panel.x, old.x), y: hold(panel.y, old.y), z };
  return gripped || (panel.axes && !allOutOfSight(held, frame)) ? held : panel;
}
