// @ts-check
// Where each panel, its headings and its plot go on the stage.

import { LEADING, setType, widthOf, wrap } from "./lettering.js";
import { spacedOut, ticksOf } from "./ticks.js";

const ROOMY = { w: 1020, h: 465 }; // the smallest stage that diagrams are designed for
const LOW_SCREEN = 500; // as on a phone that is held sideways
const NARROWEST = 190; // a panel in one row with the others
const LOWEST_PLOT = 70; // headings give way, so that a plot keeps this height
export const SWATCH = 1.6; // the width of a legend's sample, in units of the type size

/**
 * Each panel's cell as fractions of the stage.
 * @param {Scene} scene
 * @returns {Rect[]}
 */
function gridCells({ layout, panels }) {
  const rows = layout.split("/");
  return panels.map((_, index) => {
    const name = index.toString(36);
    const mine = rows.filter((row) => row.includes(name));
    const [first, last, across] = [
      mine[0].indexOf(name),
      mine[0].lastIndexOf(name),
      mine[0].length,
    ];
    const y = rows.indexOf(mine[0]) / rows.length;
    return { x: first / across, y, w: (last + 1 - first) / across, h: mine.length / rows.length };
  });
}

/**
 * A panel's Table or Notes.
 * @param {Panel} panel
 */
const wordsIn = (panel) => panel.marks.find((mark) => mark.cells ?? mark.lines);

/**
 * The height that a panel wants at a phone's width.
 * @param {Panel} panel @param {Rect} share @param {number} w
 */
function stackedHeight(panel, share, w) {
  const { x, y } = panel;
  const words = wordsIn(panel);
  if (words?.cells) {
    const tables = Array.from(words.cells.frames ?? [words.cells], (table) => table.length);
    return 50 + 26 * Math.max(...tables);
  }
  if (words) return 60 + 0.7 * share.h * ROOMY.h;
  const margin = panel.axes ? { w: 70, h: 95 } : { w: 15, h: 45 };
  const tall = panel.equal
    ? (y.range[1] - y.range[0]) / (x.range[1] - x.range[0])
    : (share.h * ROOMY.h) / (share.w * ROOMY.w);
  const height = margin.h + Math.min(1.1, Math.abs(tall)) * (w - margin.w);
  return panel.z
    ? Math.max(w, 340)
    : panel.equal
      ? height
      : Math.max(panel.axes ? 220 : 200, height);
}

/**
 * On a phone, panels go under one another and thumbnails in pairs.
 * @param {Scene} scene @param {number} width
 */
export function stackedCells(scene, width) {
  let [x, y, tallest] = [0, 0, 0];
  return gridCells(scene).map((share, index) => {
    const panel = scene.panels[index];
    const w = !panel.axes && share.w < 0.26 && !wordsIn(panel) ? width / 2 : width;
    if (x + w > width + 1) [x, y, tallest] = [0, y + tallest, 0];
    const cell = { x, y, w, h: stackedHeight(panel, share, w) };
    [x, tallest] = [x + w, Math.max(tallest, cell.h)];
    return cell;
  });
}

/**
 * The scene's own layout or, on a screen too low for two rows of plots, one row.
 * @param {Scene} scene @param {number} w @param {number} h @returns {Rect[]}
 */
export function tiledCells(scene, w, h) {
  const shares = gridCells(scene);
  const hasLowPlot = shares.some((share, k) => scene.panels[k].axes && share.h < 1);
  if (innerHeight >= LOW_SCREEN || !hasLowPlot || w / shares.length < NARROWEST)
    return shares.map((c) => ({ x: c.x * w, y: c.y * h, w: c.w * w, h: c.h * h }));
  // Each gets the least width, and of the rest a part that goes by its area.
  const spare = w - NARROWEST * shares.length;
  const area = shares.reduce((sum, share) => sum + share.w * share.h, 0);
  let x = 0;
  return shares.map((share) => {
    const cell = { x, y: 0, w: NARROWEST + (spare * share.w * share.h) / area, h };
    x += cell.w;
    return cell;
  });
}

/**
 * The title, then the legend flowing after it, then the note.
 * @param {Pen} pen @param {Look} look @param {Panel} panel @param {number} room
 * @param {boolean} live
 */
function headingsOf(pen, look, panel, room, live) {
  /** @type {Heading[]} */
  const headings = [];
  let [x, row] = [0, 0];
  /** @param {Omit<Heading, "x" | "row" | "room">} heading @param {number} width */
  const flow = (heading, width) => {
    const corner = row ? 0 : 1.5 * look.font; // for the button that enlarges the panel
    if (x && x + width > room - corner) [x, row] = [0, row + 1];
    headings.push({ ...heading, x, row, room: room - x });
    x += width + 0.8 * look.font;
  };
  setType(pen, look.font, true);
  const { title } = panel;
  if (typeof title !== "string")
    flow({ kind: "title", text: "" }, room); // it changes with the frame
  else if (title) {
    const [first, ...rest] = wrap(pen, title, room);
    const second = title.slice(first.length).trim();
    for (const text of rest.length ? [first, second] : [first])
      flow({ kind: "title", text }, widthOf(pen, text));
    x += 0.5 * look.font;
  }
  setType(pen, look.font - 1);
  for (const mark of panel.marks)
    [mark.label].flat().forEach((text, group) => {
      if (text) flow({ kind: "key", text, mark, group }, widthOf(pen, text) + SWATCH * look.font);
    });
  const note = [panel.note, live && panel.action?.hint].filter(Boolean).join(" ");
  if (note)
    for (const text of wrap(pen, note, room)) flow({ kind: "note", text }, widthOf(pen, text));
  return headings;
}

/**
 * Room for the y axis's name and ticks. It grows in steps, so that a plot seldom shifts.
 * @param {Pen} pen @param {Look} look @param {Axis} axis @param {Tick[]} ticks
 */
function leftMargin(pen, { font }, axis, ticks) {
  const widest = Math.max(1.5 * font, ...ticks.map(([, text]) => widthOf(pen, text)));
  return (Math.min(9, Math.ceil((2 * widest) / font) / 2) + (axis.label ? 2 : 0.7)) * font;
}

/**
 * The same for the same panel in the next scene, so that zoom and camera last.
 * @param {Panel} panel @param {number} index
 */
export const keyOf = ({ x, y, z }, index) =>
  JSON.stringify([index, x.label, y.label, x.log, y.log, !z]);

/**
 * @param {Pen} pen @param {Look} look @param {Scene} scene @param {Rect[]} cells
 * @param {boolean} live
 * @returns {View[]}
 */
export function placePanels(pen, look, scene, cells, live) {
  const [em, shares] = [look.font, gridCells(scene)];
  const mostRows = scene.panels.map((panel, i) => {
    const room = cells[i].h - LOWEST_PLOT - (panel.axes ? 3.6 : 0.8) * em;
    return Math.max(1, Math.floor(room / (LEADING * em)));
  });
  const headings = scene.panels.map((panel, i) => {
    const all = headingsOf(pen, look, panel, cells[i].w - 0.9 * em, live);
    return all.filter(({ row }) => row < mostRows[i]);
  });
  const depths = headings.map((list) => (list.length ? list[list.length - 1].row + 1 : 0));
  setType(pen, em - 1);
  return scene.panels.map((panel, index) => {
    const [cell, flat] = [cells[index], panel.axes && !panel.z];
    const beside = depths.filter(
      (_, i) => Math.abs(cells[i].y - cell.y) < 1 && scene.panels[i].axes === panel.axes,
    );
    const depth = Math.min(mostRows[index], Math.max(...beside));
    const top = depth * LEADING * em + (flat ? 0.5 : 0.35) * em;
    const bottom = (flat ? (panel.x.label ? 3.1 : 1.8) : 0.4) * em;
    const [x, y] = [panel.x.range, panel.y.range];
    const aspect = panel.equal && !panel.z ? Math.abs((x[1] - x[0]) / (y[1] - y[0])) : 0;
    const h = Math.max(20, Math.round(cell.h - top - bottom));
    const tall = aspect ? Math.min(h, (cell.w - 5 * em) / aspect) : h;
    const ticks = {
      x: /** @type {Tick[]} */ ([]),
      y: flat ? ticksOf(panel.y, tall / em / 2.2) : [],
    };
    const left = flat ? leftMargin(pen, look, panel.y, ticks.y) : 0.3 * em;
    const w = Math.max(20, Math.round(cell.w - left - (flat ? 1.1 : 0.7) * em));
    const plot = { x: Math.round(cell.x + left), y: Math.round(cell.y + top), w, h };
    if (aspect) {
      plot.w = Math.min(w, h * aspect);
      plot.h = plot.w / aspect;
      if (!flat) plot.x += Math.round((w - plot.w) / 2);
    }
    // With too little room, a diagram's marks shrink with it rather than overlap.
    const room =
      Math.min(cell.w / shares[index].w / ROOMY.w, cell.h / shares[index].h / ROOMY.h) / look.unit;
    const shrink = panel.axes || wordsIn(panel) || room > 0.95 ? 1 : Math.max(0.45, room);
    const view = {
      panel,
      index,
      key: keyOf(panel, index),
      cell,
      plot,
      headings: headings[index],
      left,
      x,
      y,
      ticks,
      camera: panel.camera,
      look: { ...look, font: em * shrink, unit: look.unit * shrink },
    };
    if (flat) {
      const to = scalesOf(view);
      const across = ticksOf(panel.x, plot.w / em / (aspect ? 2.6 : 3.6));
      ticks.x = spacedOut(across, to.x, (text) => widthOf(pen, text) + 0.3 * em);
      ticks.y = spacedOut(ticks.y, to.y, () => 0.85 * em);
    }
    return view;
  });
}

/** @param {View} view @returns {Scales} */
export function scalesOf({ panel, plot, x, y }) {
  /** @param {boolean} log @param {Pair} range @param {number} start @param {number} length */
  const scale = (log, range, start, length) => {
    const bend = log ? (/** @type {number} */ v) => Math.log10(Math.max(v, 1e-300)) : Number;
    const low = bend(range[0]);
    const slope = length / (bend(range[1]) - low);
    const straight = (/** @type {number} */ pixel) => low + (pixel - start) / slope;
    return [
      (/** @type {number} */ value) => start + (bend(value ?? NaN) - low) * slope,
      (/** @type {number} */ pixel) => (log ? 10 ** straight(pixel) : straight(pixel)),
    ];
  };
  const [toX, fromX] = scale(panel.x.log, x, plot.x, plot.w);
  const [toY, fromY] = scale(panel.y.log, y, plot.y + plot.h, -plot.h);
  return { x: toX, y: toY, fromX, fromY };
}

/** @param {Rect} box @param {number} x @param {number} y */
export const within = (box, x, y) =>
  x >= box.x && x <= box.x + box.w && y >= box.y && y <= box.y + box.h;
