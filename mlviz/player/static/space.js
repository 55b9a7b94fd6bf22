// @ts-check
// 3D panels, projected onto the canvas: no WebGL, so they play and export like any other panel.

import { countOf, item } from "./decode.js";
import { haloed, isSymbol, setType, shorten, widthOf } from "./lettering.js";
import { drawPath, stamper } from "./marks.js";
import { rampOf } from "./palette.js";
import { ticksOf } from "./ticks.js";

const HEIGHT = 0.72; // of the box, relative to its width

/**
 * Maps the cube −1…1 to [pixel x, pixel y, nearness], filling the plot.
 * @param {View} view @param {Look} look
 */
function cubeProjector({ camera, plot }, look) {
  const [turn, tilt] = camera.map((degrees) => (degrees * Math.PI) / 180);
  const [ct, st, cp, sp] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
  const reach = Math.abs(ct) + Math.abs(st);
  const sy = (plot.h - 3.4 * look.font) / 2 / (reach * sp + HEIGHT * cp);
  const sx = Math.min((plot.w - 7.5 * look.font) / 2 / reach, 1.45 * sy);
  const [cx, cy] = [plot.x + plot.w / 2 + 1.2 * look.font, plot.y + plot.h / 2 - 1.3 * look.font];
  return (/** @type {number[]} */ [x, y, z]) => {
    const [across, away] = [x * ct - y * st, x * st + y * ct];
    const up = away * sp + z * HEIGHT * cp;
    return [cx + sx * across, cy - Math.min(sy, 1.2 * sx) * up, z * HEIGHT * sp - away * cp];
  };
}

/** @param {Axis} axis @param {number} value */
const inCube = ({ range: [low, high] }, value) => (2 * (value - low)) / (high - low) - 1;

/** @param {Panel} panel */
const axesOf = (panel) => [panel.x, panel.y, /** @type {Axis} */ (panel.z)];

/**
 * Where element i of a mark falls; NaN outside the box.
 * @param {View} view @param {Look} look @param {Mark} mark
 */
export function placer(view, look, mark) {
  const [project, axes] = [cubeProjector(view, look), axesOf(view.panel)];
  return (/** @type {number} */ i) => {
    const place = [mark.x, mark.y, mark.z].map((values, k) => inCube(axes[k], item(values, i)));
    return place.every((v) => Math.abs(v) < 1.05) ? project(place) : [NaN, NaN, NaN];
  };
}

/**
 * The floor, the two far walls, ticks and axis names.
 * @param {Pen} pen @param {Look} look @param {View} view
 */
function drawBox(pen, look, view) {
  const project = cubeProjector(view, look);
  const far = [
    [1, 0, 0],
    [0, 1, 0],
  ]
    .map((p) => (project(p)[2] < 0 ? 1 : -1))
    .concat(-1);
  const side = project([far[0], -far[1], 0])[0] < project([-far[0], far[1], 0])[0] ? 1 : -1;
  const labelled = [
    [0, -far[1], -1],
    [-far[0], 0, -1],
    [side * far[0], -side * far[1], 0],
  ];
  const put = (/** @type {number[]} */ p, /** @type {number} */ k, /** @type {number} */ v) =>
    p.map((old, j) => (j === k ? v : old));
  const centre = project([0, 0, -1]);
  axesOf(view.panel).forEach((axis, k) => {
    const ticks = ticksOf(axis, 5);
    pen.lineWidth = 1;
    for (const v of [-1, 1, ...ticks.map(([value]) => inCube(axis, value))]) {
      pen.strokeStyle = Math.abs(v) === 1 ? look.colors.faint : look.colors.grid;
      pen.beginPath();
      for (const j of [0, 1, 2].filter((j) => j !== k)) {
        const [from, until] = [put(far, k, v), put(put(far, k, v), j, -far[j])].map(project);
        pen.moveTo(from[0], from[1]);
        pen.lineTo(until[0], until[1]);
      }
      pen.stroke();
    }
    const middle = project(labelled[k]);
    const outward =
      k === 2 ? Math.PI : Math.atan2(1.6 * (middle[1] - centre[1]), middle[0] - centre[0]);
    const [ox, oy] = [Math.cos(outward) * look.font, Math.sin(outward) * look.font];
    setType(pen, look.font - 1);
    pen.textAlign = ox < -0.4 * look.font ? "right" : ox > 0.4 * look.font ? "left" : "center";
    pen.fillStyle = look.colors.muted;
    for (const [value, text] of ticks) {
      if (k < 2 && Math.abs(inCube(axis, value)) > 0.92) continue; // corners are shared
      const [x, y] = project(put(labelled[k], k, inCube(axis, value)));
      haloed(pen, look, text, x + 0.5 * ox, y + 0.9 * oy);
    }
    const clear = 1.4 + Math.max(...ticks.map(([, text]) => widthOf(pen, text))) / look.font;
    const [a, b] = [-1, 1].map((v) => project(put(labelled[k], k, v)));
    pen.save();
    pen.translate(middle[0] + clear * ox, middle[1] + 2.6 * oy);
    if (!isSymbol(axis.label))
      pen.rotate(k === 2 ? -Math.PI / 2 : Math.atan((b[1] - a[1]) / (b[0] - a[0])));
    setType(pen, look.font);
    pen.textAlign = "center";
    pen.fillStyle = look.colors.ink;
    pen.fillText(shorten(pen, axis.label, view.plot.h * 0.7), 0, 0);
    pen.restore();
  });
}

/**
 * A polygon without its part beyond the box's lid (1) or floor (−1).
 * @param {number[][]} ring @param {number} end
 */
function cutAt(ring, end) {
  const inside = (/** @type {number[]} */ p) => p[2] * end <= 1.001;
  if (ring.every(inside)) return ring;
  return ring.flatMap((p, k) => {
    const q = ring[(k + 1) % ring.length];
    const t = (end - p[2]) / (q[2] - p[2]);
    const crossing = inside(p) === inside(q) ? [] : [p.map((v, j) => v + t * (q[j] - v))];
    return inside(p) ? [p, ...crossing] : crossing;
  });
}

/**
 * A surface's facets, each as [nearness, draw].
 * @param {Pen} pen @param {Look} look @param {View} view @param {Mark} mark
 */
function facetsOf(pen, look, view, mark) {
  const [project, [ax, ay, az]] = [cubeProjector(view, look), axesOf(view.panel)];
  const [[rows, columns], ramp] = [mark.shape, rampOf(look, mark)];
  const paper = parseInt(look.colors.paper.slice(1), 16);
  const nodes = Array.from(mark.grid, (/** @type {number} */ z, i) => [
    inCube(ax, mark.x[0] + ((i % columns) / (columns - 1)) * (mark.x[1] - mark.x[0])),
    inCube(ay, mark.y[0] + (Math.floor(i / columns) / (rows - 1)) * (mark.y[1] - mark.y[0])),
    inCube(az, z),
  ]);
  /** @type {[number, () => void][]} */
  const facets = [];
  for (let i = 0; i < (rows - 1) * columns; i++) {
    const ring = [i, i + 1, i + 1 + columns, i + columns];
    const z = ring.reduce((sum, j) => sum + mark.grid[j] / 4, 0);
    if (i % columns === columns - 1 || !isFinite(z)) continue;
    const corners = cutAt(
      cutAt(
        ring.map((j) => nodes[j]),
        1,
      ),
      -1,
    ).map(project);
    if (!corners.length) continue;
    const level = Math.max(0, Math.min(1, (z - mark.low) / (mark.high - mark.low || 1)));
    const pixel = ramp[Math.round(254 * level)];
    const strength = 0.24 + (0.6 * (pixel >>> 24)) / 255;
    const rgb = [0, 8, 16].map(
      (s) => ((pixel >> s) & 255) * strength + ((paper >> (16 - s)) & 255) * (1 - strength),
    );
    const draw = () => {
      pen.globalAlpha = mark.opacity;
      pen.fillStyle = `rgb(${rgb.map(Math.round)})`;
      pen.beginPath();
      for (const [x, y] of corners) pen.lineTo(x, y);
      pen.fill();
    };
    facets.push([corners.reduce((sum, corner) => sum + corner[2], 0) / corners.length, draw]);
  }
  return facets;
}

/**
 * Facets and points from far to near, then lines on top.
 * @param {Pen} pen @param {Look} look @param {View} view @param {Mark[]} marks
 */
export function drawSpace(pen, look, view, marks) {
  drawBox(pen, look, view);
  const solids = marks.flatMap((mark) => {
    if (mark.kind === "Surface") return facetsOf(pen, look, view, mark);
    if (mark.kind !== "Points") return [];
    const [place, stamp] = [placer(view, look, mark), stamper(pen, look, mark)];
    return Array.from({ length: countOf(mark) }, (_, i) => {
      const [x, y, nearness] = place(i);
      return /** @type {[number, () => void]} */ ([nearness + 0.15 || 0, () => stamp(i, x, y)]);
    });
  });
  for (const [, draw] of solids.sort((a, b) => a[0] - b[0])) draw();
  for (const mark of marks.filter(({ kind }) => kind === "Line")) {
    const place = placer(view, look, mark);
    drawPath(pen, look, mark, (i) => /** @type {Pair} */ (place(i).slice(0, 2)), view.plot);
  }
}
