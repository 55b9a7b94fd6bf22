// @ts-check
// The picture in words, for a screen reader.

import { markAt, valueAt } from "./decode.js";
import { say } from "./words.js";

/** @param {Scene} scene @param {number} frame */
export function describeScene(scene, frame) {
  const panels = scene.panels.map((panel) => {
    const marks = panel.marks.map((mark) => markAt(mark, frame)).filter((mark) => mark.shown);
    const words = marks.flatMap(
      (mark) =>
        mark.lines ?? mark.cells?.map((/** @type {string[]} */ row) => row.join(" ")) ?? mark.label,
    );
    const title = valueAt(panel.title, frame);
    return [title, describeAxes(panel), words.filter(Boolean).join(", "), panel.note];
  });
  return [scene.title, scene.timeline.labels[frame], scene.captions[frame], ...panels.flat()]
    .filter(Boolean)
    .join(". ");
}

/** @param {Panel} panel */
function describeAxes(panel) {
  const [x, y, z] = [panel.x.label, panel.y.label, panel.z?.label];
  if (!panel.axes) return "";
  if (z) return say("{z} against {x} and {y}", { x, y, z });
  return x && y ? say("{y} against {x}", { x, y }) : x || y;
}
