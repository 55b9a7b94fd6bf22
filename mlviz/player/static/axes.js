// @ts-check
// The grid lines, axis lines and ticks of a flat panel.

import { scalesOf } from "./layout.js";
import { setType, shorten, widthOf } from "./lettering.js";

const TICK = 4; // its length in pixels

/** @param {Pen} pen @param {Look} look @param {View} view */
export function drawAxes(pen, look, view) {
  const { plot, cell, ticks } = view;
  const [to, bottom] = [scalesOf(view), plot.y + plot.h];
  // Lines cover whole pixels of the device, so that they are sharp at any ratio.
  const density = pen.getTransform().a;
  const thick = Math.max(1, Math.round(density)) / density;
  const snap = (/** @type {number} */ v) => Math.round((v - thick / 2) * density) / density;
  const xs = ticks.x.map(([value]) => snap(to.x(value)));
  const ys = ticks.y.map(([value]) => snap(to.y(value)));
  pen.fillStyle = look.colors.grid;
  for (const x of xs) pen.fillRect(x, plot.y, thick, plot.h);
  for (const y of ys) pen.fillRect(plot.x, y, plot.w, thick);
  pen.fillStyle = look.colors.faint;
  pen.fillRect(snap(plot.x - thick / 2), plot.y, thick, plot.h + thick);
  pen.fillRect(plot.x, snap(bottom + thick / 2), plot.w, thick);
  for (const x of xs) pen.fillRect(x, bottom, thick, TICK);
  for (const y of ys) pen.fillRect(plot.x - TICK, y, TICK, thick);

  setType(pen, look.font - 1);
  pen.fillStyle = look.colors.muted;
  pen.textAlign = "center";
  ticks.x.forEach(([, whole], k) => {
    const text = shorten(pen, whole, plot.w);
    const half = widthOf(pen, text) / 2;
    const x = Math.max(cell.x + half, Math.min(cell.x + cell.w - half, xs[k]));
    pen.fillText(text, x, bottom + TICK + 0.65 * look.font);
  });
  pen.textAlign = "right";
  ticks.y.forEach(([, text], k) =>
    pen.fillText(shorten(pen, text, 9 * look.font), plot.x - TICK - 2, ys[k] + 1),
  );
}
