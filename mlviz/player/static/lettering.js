// @ts-check
// Text on the canvas: labels, notes and tables. It is drawn as glyphs, so none of it is markup.

import { countOf, item } from "./decode.js";
import { FONTS, colorOf } from "./palette.js";

export const LEADING = 1.3;

/** @param {Pen} pen @param {number} size */
export function setType(pen, size, bold = false) {
  pen.font = `${bold ? 650 : 400} ${size}px ${FONTS}`;
  pen.textBaseline = "middle";
  pen.textAlign = "left";
}

/** @param {Pen} pen @param {string} text */
export const widthOf = (pen, text) => pen.measureText(text).width;

/**
 * The longest start of a text that fits, with an ending after it.
 * @param {Pen} pen @param {string} text @param {number} room
 */
function startThatFits(pen, text, room, ending = "") {
  const letters = [...text.slice(0, 600)];
  let [fits, tooLong] = [0, letters.length + 1];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (widthOf(pen, letters.slice(0, middle).join("") + ending) <= room) fits = middle;
    else tooLong = middle;
  }
  return letters.slice(0, fits).join("") + ending;
}

/** @param {Pen} pen @param {string} text @param {number} room */
export const shorten = (pen, text, room) =>
  widthOf(pen, text) <= room + 1 ? text : startThatFits(pen, text, room, "…");

const UNSPACED = /[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]/; // scripts with no spaces between words
const CLOSING = /^[\s\p{Pe}\p{Pf}\p{Po}]/u;
const OPENING = /[\p{Ps}\p{Pi}]$/u;
/** Whether an axis's label is narrow enough to stand upright. @param {string} label */
export const isSymbol = (label) => label.length <= (UNSPACED.test(label) ? 1 : 2);

/** @type {Intl.Segmenter | undefined} */
let segmenter;

/**
 * The pieces between which a line may break, each with the spaces after it.
 * @param {string} text
 */
function piecesOf(text) {
  if (!UNSPACED.test(text)) return text.match(/ *[^ ]+ */g) ?? [];
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  /** @type {string[]} */
  const pieces = [];
  for (const { segment } of segmenter.segment(text)) {
    const last = pieces.at(-1) ?? "";
    const between = last.endsWith(" ") || UNSPACED.test(last.slice(-1) + segment[0]);
    if (!last || (between && !CLOSING.test(segment) && !OPENING.test(last))) pieces.push(segment);
    else pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

/** @param {Pen} pen @param {string} text @param {number} room */
export function wrap(pen, text, room) {
  if (widthOf(pen, text) <= room) return [text];
  const lines = [""];
  for (const piece of piecesOf(text)) {
    const line = lines[lines.length - 1];
    if (!line || widthOf(pen, (line + piece).trimEnd()) <= room) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

/** @param {number} value */
export const numeral = (value, digits = 5) =>
  String(+value.toPrecision(digits)).replace("+", "").replaceAll("-", "−");

/** @param {Pen} pen @param {Look} look @param {string} text @param {number} x @param {number} y */
export function haloed(pen, look, text, x, y) {
  pen.strokeStyle = look.colors.paper;
  pen.lineWidth = 3 * look.unit;
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to */
export function drawText(pen, look, mark, to) {
  setType(pen, look.font * mark.size, mark.bold);
  pen.textAlign = mark.align;
  for (let i = 0, n = countOf(mark); i < n; i++) {
    const x = to.x(item(mark.x, i)) + mark.dx * look.font;
    const y = to.y(item(mark.y, i)) - mark.dy * look.font;
    let text = item(mark.text, i);
    if (mark.room) text = shorten(pen, text, Math.abs(to.x(mark.room) - to.x(0)));
    pen.globalAlpha = item(mark.opacity, i);
    pen.fillStyle = colorOf(look, mark, i);
    if (item(mark.color, item(mark.group, i)) === "paper") pen.fillText(text, x, y);
    else haloed(pen, look, text, x, y);
  }
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Rect} box */
function stress(pen, look, mark, box) {
  pen.globalAlpha = 0.2;
  pen.fillStyle = look.colors[mark.color === "ink" ? "model" : mark.color];
  pen.fillRect(box.x, box.y, box.w, box.h);
  pen.globalAlpha = 1;
}

/**
 * Type shrinks only when the text would otherwise be cut.
 * @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} _ @param {Rect} box
 */
export function drawNotes(pen, look, mark, _, box) {
  let size = Math.round(look.font * mark.size) + 2;
  /** @type {string[][]} */
  let paragraphs;
  do {
    setType(pen, --size);
    paragraphs = mark.lines.map((/** @type {string} */ line) => wrap(pen, line, box.w - 8));
  } while (
    size > 9 &&
    (paragraphs.flat().length * LEADING + paragraphs.length * 0.25) * size > box.h
  );
  let y = box.y;
  paragraphs.forEach((lines, index) => {
    const h = (lines.length * LEADING + 0.25) * size;
    if (index === mark.lit) stress(pen, look, mark, { ...box, y, h });
    pen.fillStyle = look.colors.ink;
    lines.forEach((line, k) =>
      pen.fillText(line, box.x + 4, y + ((k + 0.5) * LEADING + 0.15) * size),
    );
    y += h;
  });
}

/**
 * The first column is set left and the others right.
 * @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} _ @param {Rect} box
 */
export function drawTable(pen, look, mark, _, box) {
  /** @type {string[][]} */
  const cells = mark.cells;
  if (!cells.length) return;
  setType(pen, look.font, true);
  const natural = cells[0].map((_, c) =>
    Math.min(
      box.w * 0.6,
      Math.max(...cells.map((row) => widthOf(pen, row[c] ?? ""))) + 0.7 * look.font,
    ),
  );
  const total = natural.reduce((a, b) => a + b);
  const h = Math.min(1.8 * look.font * mark.size, box.h / cells.length);
  const size = Math.min(look.font * mark.size, h / 1.1, (look.font * box.w) / total);
  const edges = [box.x];
  for (const width of natural)
    edges.push(edges[edges.length - 1] + width * Math.min(box.w / total, 1.8));
  for (const [r, c] of mark.lit) {
    const [from, until] = c < 0 ? [box.x, edges[natural.length]] : [edges[c], edges[c + 1]];
    stress(pen, look, mark, { x: from, y: box.y + r * h, w: until - from, h });
  }
  cells.forEach((row, r) => {
    const head = mark.header && r === 0;
    pen.fillStyle = head ? look.colors.muted : look.colors.grid;
    pen.fillRect(box.x, Math.round(box.y + (r + 1) * h) - 1, edges[natural.length] - box.x, 1);
    pen.fillStyle = look.colors.ink;
    setType(pen, size, head);
    row.forEach((text, c) => {
      pen.textAlign = c ? "right" : "left";
      const x = c ? edges[c + 1] - 0.25 * size : box.x + 0.25 * size;
      pen.fillText(
        shorten(pen, text, edges[c + 1] - edges[c] - 0.4 * size),
        x,
        box.y + (r + 0.5) * h,
      );
    });
  });
}
