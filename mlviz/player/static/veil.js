// @ts-check
// A scene as it is shown under a question: with nothing that tells how it ends.

import { valueAt } from "./decode.js";

/**
 * Whether a line is the whole of a path that another reveals frame by frame.
 * @param {Mark} mark @param {Mark[]} marks
 */
const liesAhead = (mark, marks) =>
  mark.kind === "Line" &&
  !mark.upto &&
  marks.some((path) => path.upto && mark.y?.length && `${path.y}` === `${mark.y}`);

/**
 * A title or note that is the same in every frame and holds a figure is about the whole run.
 * @param {any} words
 */
const neutral = (words) =>
  typeof words === "string" ? words.replace(/^[^:：]*\d.*|[:：].*/, "") : words;

/** @param {Scene} scene @returns {Scene} */
export function veiled(scene) {
  const panels = scene.panels.map((panel) => {
    const marks = panel.marks.filter((mark) => !liesAhead(mark, panel.marks));
    const isCurve = marks.length < panel.marks.length;
    const y = isCurve ? { ...panel.y, ticks: [] } : panel.y; // its scale says how far it climbs
    return {
      ...panel,
      marks,
      y,
      title: neutral(panel.title),
      note: neutral(valueAt(panel.note, 0)),
    };
  });
  return { ...scene, panels, title: "", lead: "", notice: null };
}
