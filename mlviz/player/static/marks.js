// @ts-check
// Drawing each kind of mark in a flat panel.

import { countOf, item } from "./decode.js";
import { drawNotes, drawTable, drawText } from "./lettering.js";
import { colorOf, rampOf } from "./palette.js";
import { finerRegions } from "./regions.js";

/**
 * Corners at equal angles, their radii taken in turn.
 * @param {number} corners @param {number} turn @param {number[]} radii
 */
const polygon = (corners, turn, ...radii) =>
  Array.from({ length: corners }, (_, k) => {
    const angle = 2 * Math.PI * (k / corners + turn);
    return [radii[k % radii.length] * Math.sin(angle), -radii[k % radii.length] * Math.cos(angle)];
  });

/** @type {Record<string, number[][]>} */
const OUTLINES = {
  circle: polygon(40, 0, 1),
  triangle: polygon(3, 0, 1.4),
  wedge: polygon(3, 0.5, 1.4),
  square: polygon(4, 0.125, 1.25),
  diamond: polygon(4, 0, 1.3),
  plus: polygon(12, -0.042, 1.3, 1.3, 0.55),
  cross: polygon(12, 0.083, 1.3, 1.3, 0.45),
  star: polygon(10, 0, 1.4, 0.6),
};

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
const MOST_SPRITES = 2000;

/**
 * @param {Look} look @param {string} shape @param {string} color @param {number} radius
 * @param {boolean} hollow
 */
function spriteOf(look, shape, color, radius, hollow, density = 1) {
  const key = `${shape} ${color} ${radius} ${hollow} ${density} ${look.unit}`;
  let sprite = sprites.get(key);
  if (sprite) return sprite;
  if (sprites.size > MOST_SPRITES) sprites.clear();
  sprites.set(key, (sprite = document.createElement("canvas")));
  sprite.width = sprite.height = 2 * Math.ceil((1.4 * radius + 2 * look.unit) * density);
  const pen = /** @type {Pen} */ (sprite.getContext("2d"));
  pen.setTransform(density, 0, 0, density, sprite.width / 2, sprite.width / 2);
  for (const [x, y] of OUTLINES[shape]) pen.lineTo(x * radius, y * radius);
  pen.closePath();
  pen.lineJoin = "round";
  pen.lineWidth = 1.8 * look.unit;
  pen.strokeStyle = hollow ? color : look.colors.paper;
  pen.stroke();
  pen.fillStyle = color;
  if (!hollow) pen.fill();
  return sprite;
}

/**
 * Returns a function that stamps element i of a Points mark at a pixel.
 * @param {Pen} pen @param {Look} look @param {Mark} mark
 */
export function stamper(pen, look, mark) {
  const density = pen.getTransform().a;
  return (/** @type {number} */ i, /** @type {number} */ x, /** @type {number} */ y) => {
    const radius = Math.round(item(mark.size, i) * look.unit * 2) / 4;
    if (!(radius > 0 && Math.abs(x + y) < 1e5)) return;
    const shape = item(mark.shape, item(mark.group, i));
    const sprite = spriteOf(
      look,
      shape,
      colorOf(look, mark, i),
      radius,
      !!item(mark.hollow, i),
      density,
    );
    const side = sprite.width / density;
    const snap = (/** @type {number} */ v) => Math.round((v - side / 2) * density) / density;
    pen.globalAlpha = item(mark.opacity, i);
    pen.drawImage(sprite, snap(x), snap(y), side, side);
  };
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to */
function drawPoints(pen, look, mark, to) {
  const stamp = stamper(pen, look, mark);
  for (let i = 0, n = countOf(mark); i < n; i++)
    stamp(i, to.x(item(mark.x, i)), to.y(item(mark.y, i)));
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {number} i */
export function setStroke(pen, look, mark, i) {
  const width = item(mark.width, i) * look.unit;
  pen.globalAlpha = item(mark.opacity, i);
  pen.fillStyle = pen.strokeStyle = colorOf(look, mark, i);
  pen.lineWidth = width;
  const dashes = { dash: [3 * width + 2, 2 * width + 2], dot: [width, 1.5 * width + 1] };
  pen.setLineDash(dashes[/** @type {"dash" | "dot"} */ (mark.dash)] ?? []);
  return width;
}

/**
 * The part of a stroke that is near the box, or null. A diverging path has vertices far beyond
 * what a canvas can hold. @param {Pair} a @param {Pair} b @param {Rect} box @returns {[Pair, Pair] | null}
 */
function clipped(a, b, box) {
  let [enter, leave] = [0, 1];
  for (const [k, low, size] of [
    [0, box.x, box.w],
    [1, box.y, box.h],
  ]) {
    const [t0, t1] = [low - 50, low + size + 50].map(
      (edge) => (edge - a[k]) / (b[k] - a[k] || 1e-9),
    );
    enter = Math.max(enter, Math.min(t0, t1));
    leave = Math.min(leave, Math.max(t0, t1));
  }
  /** @type {(t: number) => Pair} */
  const along = (t) => [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])];
  return enter <= leave ? [along(enter), along(leave)] : null;
}

/**
 * @param {Pen} pen @param {Look} look @param {Mark} mark @param {(i: number) => Pair} place
 * @param {Rect} box
 */
export function drawPath(pen, look, mark, place, box) {
  const n = Math.min(countOf(mark), (mark.upto ?? Infinity) + 1);
  const near = (/** @type {Pair} */ p) => Math.abs(p[0]) + Math.abs(p[1]) < 6000;
  const isFilled = mark.fill !== "none";
  const width = setStroke(pen, look, mark, 0);
  pen.beginPath();
  /** @type {Pair} */
  let last = [NaN, NaN];
  for (let i = 0; i < n; i++) {
    const next = place(i);
    if (!isFinite(last[0] + last[1])) {
      if (isFilled || near(next)) pen.moveTo(...next); // even a far start slows the canvas
    } else if (isFilled || (near(last) && near(next))) pen.lineTo(...next);
    else {
      const part = clipped(last, next, box);
      if (part) (pen.moveTo(...part[0]), pen.lineTo(...part[1]));
    }
    last = next;
  }
  if (width > 0) pen.stroke();
  if (isFilled) fillPath(pen, look, mark.fill, box);
  if (mark.dots) {
    const radius = width / 2 + 2 * look.unit;
    pen.beginPath();
    for (let i = 0, [lastX, lastY] = [Infinity, 0]; i < n; i++) {
      const [x, y] = place(i);
      if (!near([x, y]) || Math.hypot(x - lastX, y - lastY) < 2.5 * radius) continue; // they would merge
      pen.moveTo((lastX = x), (lastY = y));
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    pen.fill();
  }
  const head = { ...mark, size: Math.min(12, 4.5 * mark.width), shape: "circle", hollow: false };
  if (mark.upto !== null && n) stamper(pen, look, head)(0, ...last);
}

/**
 * Fills the current path.
 * @param {Pen} pen @param {Look} look @param {string} fill @param {Rect} box
 */
export function fillPath(pen, look, fill, box) {
  pen.save();
  if (fill === "tint") {
    pen.globalAlpha *= 0.18;
    pen.fill("evenodd");
  } else {
    pen.clip("evenodd");
    pen.beginPath();
    for (let x = box.x - box.h; x < box.x + box.w; x += 9 * look.unit) {
      pen.moveTo(x, box.y + box.h);
      pen.lineTo(x + box.h, box.y);
    }
    pen.setLineDash([]);
    pen.lineWidth = look.unit;
    pen.globalAlpha *= 0.5;
    pen.stroke();
  }
  pen.restore();
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to @param {Rect} box */
function drawLine(pen, look, mark, to, box) {
  drawPath(pen, look, mark, (i) => [to.x(item(mark.x, i)), to.y(item(mark.y, i))], box);
}

/**
 * Both ends of a segment, or opposite corners of a box.
 * @param {Mark} mark @param {number} i @param {Scales} to
 * @returns {[Pair, Pair]}
 */
export const endsOf = (mark, i, to) => [
  [to.x(item(mark.x, i)), to.y(item(mark.y, i))],
  [to.x(item(mark.x2, i)), to.y(item(mark.y2, i))],
];

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to @param {Rect} box */
function drawSegments(pen, look, mark, to, box) {
  for (let i = 0, n = countOf(mark); i < n; i++) {
    const ends = clipped(...endsOf(mark, i, to), box);
    const width = setStroke(pen, look, mark, i);
    if (!ends || !(width > 0)) continue;
    const [[x, y], [x2, y2]] = ends;
    const length = Math.hypot(x2 - x, y2 - y);
    const head = mark.arrow ? Math.min(length, 3 * width + 6 * look.unit) / (length || 1) : 0;
    const [dx, dy] = [(x2 - x) * head, (y2 - y) * head];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(x2 - 0.9 * dx, y2 - 0.9 * dy);
    pen.stroke();
    if (!head) continue;
    pen.beginPath();
    pen.moveTo(x2, y2);
    for (const side of [0.42, -0.42]) pen.lineTo(x2 - dx + side * dy, y2 - dy - side * dx);
    pen.fill();
  }
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to */
function drawBoxes(pen, look, mark, to) {
  const near = (/** @type {number} */ v) => Math.max(-1e4, Math.min(1e4, v));
  for (let i = 0, n = countOf(mark); i < n; i++) {
    const [x, y, x2, y2] = endsOf(mark, i, to).flat().map(near);
    pen.globalAlpha = item(mark.opacity, i);
    pen.fillStyle = pen.strokeStyle = colorOf(look, mark, i);
    pen.lineWidth = 2.5 * look.unit;
    pen[mark.hollow ? "strokeRect" : "fillRect"](x, y, x2 - x, y2 - y);
  }
}

/** @param {Mark} mark @param {Scales} to @returns {Rect} */
export function fieldBox(mark, to) {
  const [x, y] = [to.x(mark.x[0]), to.y(mark.y[1])];
  const [w, h] = [to.x(mark.x[1]) - x, to.y(mark.y[0]) - y];
  if (!mark.tile) return { x, y, w, h };
  const side = Math.round(Math.min(w, h));
  return { x: Math.round(x + (w - side) / 2), y: Math.round(y + (h - side) / 2), w: side, h: side };
}

/** @type {Map<string, {pad: Pen, image: ImageData}>} */
const scratchPads = new Map();
const MOST_PADS = 100;

/**
 * A grid of levels as a picture, its first row at the bottom.
 * @param {ArrayLike<number>} grid @param {number} rows @param {number} columns
 * @param {Uint32Array} ramp
 */
function pictureOf(grid, rows, columns, ramp) {
  let scratch = scratchPads.get(`${rows} ${columns}`);
  if (!scratch) {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [columns, rows];
    const pad = /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
    if (scratchPads.size > MOST_PADS) scratchPads.clear();
    scratchPads.set(`${rows} ${columns}`, (scratch = { pad, image: new ImageData(columns, rows) }));
  }
  const pixels = new Uint32Array(scratch.image.data.buffer);
  for (let r = 0; r < rows; r++)
    for (let c = 0; c < columns; c++)
      pixels[(rows - 1 - r) * columns + c] = ramp[grid[r * columns + c]];
  scratch.pad.putImageData(scratch.image, 0, 0);
  return scratch.pad.canvas;
}

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Rect} box */
export function paintField(pen, look, mark, { x, y, w, h }) {
  let [grid, [rows, columns], inset] = [mark.grid, mark.shape, mark.smooth ? 0.5 : 0];
  const finer = Math.min(5, Math.round(Math.abs(w) / columns / 1.5));
  if (mark.scale === "regions" && mark.smooth && finer > 1 && rows > 1 && columns > 1) {
    grid = finerRegions(grid, rows, columns, finer);
    [rows, columns, inset] = [(rows - 1) * finer, (columns - 1) * finer, 0];
  }
  const picture = pictureOf(grid, rows, columns, rampOf(look, mark));
  if (mark.tile) {
    pen.globalAlpha = 1;
    pen.fillStyle = look.colors.muted;
    pen.fillRect(x - 1, y - 1, w + 2, h + 2);
    pen.fillStyle = look.colors.paper;
    pen.fillRect(x, y, w, h);
  }
  pen.globalAlpha = mark.opacity;
  pen.imageSmoothingEnabled = mark.smooth;
  pen.drawImage(picture, inset, inset, columns - 2 * inset, rows - 2 * inset, x, y, w, h);
}

/** @type {Record<string, (pen: Pen, look: Look, mark: Mark, to: Scales, box: Rect) => void>} */
const PAINTERS = {
  Points: drawPoints,
  Line: drawLine,
  Segments: drawSegments,
  Boxes: drawBoxes,
  Text: drawText,
  Field: (pen, look, mark, to) => paintField(pen, look, mark, fieldBox(mark, to)),
  Table: drawTable,
  Notes: drawNotes,
};

/** @param {Pen} pen @param {Look} look @param {Mark} mark @param {Scales} to @param {Rect} box */
export function drawMark(pen, look, mark, to, box) {
  pen.save();
  PAINTERS[mark.kind](pen, look, mark, to, box);
  pen.restore();
}
