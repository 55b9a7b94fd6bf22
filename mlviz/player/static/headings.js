// @ts-check
// The words around a plot: title, legend, note and the names of the axes.

import { markAt, valueAt } from "./decode.js";
import { SWATCH } from "./layout.js";
import { LEADING, isSymbol, setType, shorten } from "./lettering.js";
import { drawMark, fillPath, paintField, setStroke } from "./marks.js";

/** @type {Scales} */
const PIXELS = { x: Number, y: Number, fromX: Number, fromY: Number };
const EVERY_LEVEL = Array.from({ length: 255 }, (_, level) => level);

/**
 * A sample of a mark, for the legend.
 * @param {Pen} pen @param {Look} look @param {Mark} mark @param {Rect} box
 */
function drawSwatch(pen, look, mark, box) {
  const [x, y, x2, y2] = [box.x, box.y, box.x + box.w, box.y + box.h];
  const middle = y + box.h / 2;
  const plain = (/** @type {any} */ value, /** @type {any} */ other) =>
    typeof value === "object" ? other : value;
  const sample = {
    ...mark,
    opacity: plain(mark.opacity, 1),
    width: Math.min(3, plain(mark.width, 2.5)),
  };
  if (mark.grid) {
    const ramp = { ...sample, grid: EVERY_LEVEL, shape: [1, 255], smooth: false, tile: false };
    paintField(pen, look, ramp, box);
  } else if (mark.kind === "Points") {
    const [size, hollow] = [Math.min(12, plain(mark.size, 9)), plain(mark.hollow, false)];
    drawMark(pen, look, { ...sample, x: x + box.w * 0.65, y: middle, size, hollow }, PIXELS, box);
  } else if (mark.kind === "Boxes") {
    drawMark(pen, look, { ...sample, x, y, x2, y2 }, PIXELS, box);
  } else if (mark.kind === "Line" && mark.fill !== "none") {
    setStroke(pen, look, sample, 0);
    pen.beginPath();
    pen.rect(x, y, box.w, box.h);
    fillPath(pen, look, mark.fill, box);
  } else {
    drawMark(pen, look, { ...sample, kind: "Segments", x, y: middle, x2, y2: middle }, PIXELS, box);
  }
}

/** @param {Pen} pen @param {Look} look @param {View} view @param {number} frame */
export function drawHeadings(pen, look, { panel, cell, plot, headings, left }, frame) {
  const em = look.font;
  for (const { kind, text, x, row, room, mark, group } of headings) {
    const [start, y] = [cell.x + 0.3 * em + x, cell.y + (row + 0.55) * LEADING * em];
    const indent = mark ? SWATCH * em : 0;
    if (mark) {
      pen.save();
      const box = { x: start, y: y - 0.4 * em, w: indent - 0.3 * em, h: 0.8 * em };
      drawSwatch(pen, look, { ...markAt(mark, frame), group }, box);
      pen.restore();
    }
    setType(pen, kind === "title" ? em : em - 1, kind === "title");
    pen.fillStyle = look.colors[kind === "note" ? "muted" : "ink"];
    const words = text || valueAt(panel.title, frame);
    pen.fillText(shorten(pen, words, room - indent), start + indent, y);
  }
  if (!panel.axes || panel.z) return;
  pen.save();
  setType(pen, em);
  pen.textAlign = "center";
  pen.fillStyle = look.colors.ink;
  pen.fillText(
    shorten(pen, panel.x.label, plot.w + 2 * em),
    plot.x + plot.w / 2,
    plot.y + plot.h + 2.3 * em,
  );
  pen.translate(plot.x - left + 0.85 * em, plot.y + plot.h / 2);
  if (!isSymbol(panel.y.label)) pen.rotate(-Math.PI / 2);
  pen.fillText(shorten(pen, panel.y.label, plot.h + 2 * em), 0, 0);
  pen.restore();
}
