// @ts-check
// Frames as pictures, with the caption under them.

import { LEADING, setType, wrap } from "./lettering.js";

/**
 * Yields one canvas, redrawn for each of the frames, about `width` pixels across.
 * @param {import("./stage.js").Stage} stage @param {Scene} scene @param {number[]} frames @param {number} width
 */
export async function* snapshots(stage, scene, frames, width) {
  const {
    look,
    element: { clientWidth: w, clientHeight: h },
  } = stage;
  const margin = look.font;
  const scale = width / (Math.max(w, h) + 2 * margin);
  const canvas = document.createElement("canvas");
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  setType(pen, look.font + 1);
  const captions = frames.map((f) =>
    wrap(pen, `${scene.timeline.labels[f]}.  ${scene.captions[f]}`, w),
  );
  const line = LEADING * (look.font + 1);
  canvas.width = Math.round((w + 2 * margin) * scale);
  canvas.height = Math.round(
    (h + 2 * margin + line * Math.max(...captions.map((c) => c.length))) * scale,
  );
  for (const [k, frame] of frames.entries()) {
    pen.resetTransform();
    pen.fillStyle = look.colors.paper;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.setTransform(scale, 0, 0, scale, Math.round(margin * scale), Math.round(margin * scale));
    stage.paint(pen, frame);
    setType(pen, look.font + 1);
    pen.fillStyle = look.colors.ink;
    captions[k].forEach((text, row) => pen.fillText(text, 4, h + (row + 0.7) * line));
    yield canvas;
  }
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
