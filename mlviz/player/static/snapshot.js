// @ts-check
// Frames as pictures, with the caption under them.

import { placePanels } from "./layout.js";
import { LEADING, setType, wrap } from "./lettering.js";

/**
 * Gives a function that redraws one canvas, about `width` pixels across, with the kth of the frames.
 * @param {import("./stage.js").Stage} stage @param {Scene} scene @param {number[]} frames
 * @param {number} width
 */
export function snapshots(stage, scene, frames, width) {
  // Laid out afresh, with no hints about clicking, and kept: the stage may go on to another scene.
  const { look } = stage;
  const [panels, cells] = [stage.views.map((v) => v.panel), stage.views.map((v) => v.cell)];
  const layout = stage.enlarged === null ? scene.layout : "0";
  const views = placePanels(stage.pen, look, { ...scene, panels, layout }, cells, false);
  const { clientWidth: w, clientHeight: h } = stage.element;
  const margin = look.font;
  const scale = width / (Math.max(w, h) + 2 * margin);
  const canvas = document.createElement("canvas");
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
  setType(pen, look.font + 1);
  const captions = frames.map((f) =>
    wrap(pen, `${scene.timeline.labels[f]}.  ${scene.captions[f]}`, w),
  );
  const line = LEADING * (look.font + 1);
  canvas.width = Math.round((w + 2 * margin) * scale);
  canvas.height = Math.round(
    (h + 2 * margin + line * Math.max(...captions.map((c) => c.length))) * scale,
  );
  return (/** @type {number} */ k) => {
    pen.resetTransform();
    pen.fillStyle = look.colors.paper;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.setTransform(scale, 0, 0, scale, Math.round(margin * scale), Math.round(margin * scale));
    stage.paint(pen, frames[k], views, look);
    setType(pen, look.font + 1);
    pen.fillStyle = look.colors.ink;
    captions[k].forEach((text, row) => pen.fillText(text, 4, h + (row + 0.7) * line));
    return canvas;
  };
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
