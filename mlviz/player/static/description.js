// @ts-check
// The picture in words, for a screen reader.

import { countOf, item, valueAt } from "./decode.js";
import { numeral } from "./lettering.js";
import { say } from "./words.js";

/** @param {(string | false | undefined)[]} parts */
const inSentences = (parts) =>
  parts.flatMap((part) => (part ? part.replace(/[.。]$/, "") : [])).join(". ");

/** @param {Scene} scene @param {number} frame */
export const describeScene = (scene, frame) =>
  inSentences([scene.title, scene.timeline.labels[frame], scene.captions[frame]]);

/** @param {Panel} panel @param {Mark[]} marks those that show at the frame @param {number} frame */
export const describePanel = (panel, marks, frame) =>
  inSentences([
    valueAt(panel.title, frame),
    ...describeAxes(panel),
    ...marks.flatMap((mark) => describeMark(mark, panel)),
    panel.note,
  ]);

/** @param {Panel} panel */
function describeAxes({ axes, x, y, z }) {
  if (!axes) return [];
  /** @param {Axis} axis */
  const span = ({ label, range: [low, high] }) =>
    say("{axis} runs from {low} to {high}", {
      axis: label,
      low: numeral(low, 3),
      high: numeral(high, 3),
    });
  const names = { x: x.label, y: y.label, z: z?.label ?? "" };
  const against = z ? say("{z} against {x} and {y}", names) : say("{y} against {x}", names);
  return [x.label && y.label && against, ...[x, y].filter(({ label }) => label).map(span)];
}

/** @param {Mark} mark @param {Panel} panel @returns {string[]} */
function describeMark(mark, panel) {
  if (mark.lines) return mark.lines;
  if (mark.cells) return mark.cells.map((/** @type {string[]} */ row) => row.join(", "));
  if (mark.kind === "Text") return [[mark.text].flat().join(", ")];
  return [mark.label].flat().map((name, group) => {
    if (!name || !panel.axes) return name;
    if (mark.kind === "Points") return describePoints(mark, name, group);
    return mark.kind === "Line" && mark.upto !== null ? describeCurve(mark, name) : name;
  });
}

/** @param {Mark} mark @param {string} name @param {number} group */
function describePoints(mark, name, group) {
  const all = Array.from({ length: countOf(mark) }, (_, i) => i);
  const own = Array.isArray(mark.label) ? all.filter((i) => item(mark.group, i) === group) : all;
  const drawn = own.filter((i) => Number.isFinite(item(mark.x, i) + item(mark.y, i)));
  if (!drawn.length) return name;
  /** @param {any} values */
  const mean = (values) =>
    numeral(drawn.reduce((sum, i) => sum + item(values, i), 0) / drawn.length, 3);
  const facts = { name, n: drawn.length, x: mean(mark.x), y: mean(mark.y) };
  if (drawn.length === 1) return say("{name} is at ({x}, {y})", facts);
  return say("{name}: {n} points around ({x}, {y})", facts);
}

/**
 * Say where a curve that grows as the run plays began, and where it has come to.
 * @param {Mark} mark @param {string} name
 */
function describeCurve(mark, name) {
  const [first, last] = [item(mark.y, 0), item(mark.y, Math.min(mark.upto, countOf(mark) - 1))];
  if (!Number.isFinite(first + last)) return name;
  return say("{name} goes from {first} to {last}", {
    name,
    first: numeral(first, 3),
    last: numeral(last, 3),
  });
}
