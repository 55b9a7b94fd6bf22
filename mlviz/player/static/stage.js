// @ts-check
// The picture: Plotly's axes with a canvas over them, showing one frame of a Scene.

import { Axes } from "./axes.js";
import { countOf, item, markAt } from "./decode.js";
import { drawHeadings } from "./headings.js";
import { inspect } from "./hover.js";
import { placePanels, scalesOf, stackedCells, tiledCells, within } from "./layout.js";
import { drawMark, fieldBox, paintField } from "./marks.js";
import { lookFor } from "./palette.js";
import { drawSpace } from "./space.js";

export class Stage {
  /** @type {View[]} */
  views = [];
  frame = 0;
  look = lookFor(false, 0, 0);
  /**
   * The user's zooms and cameras, by view key.
   * @type {Map<string, Partial<View>>}
   */
  adjusted = new Map();
  /**
   * Drawn under the pointer at once, ahead of the refit.
   * @type {Grip | null}
   */
  grip = null;
  /** @type {Pair | null} */
  pointer = null;
  #enlarged = false;

  /** @param {HTMLElement} element @param {() => void} onAdjust */
  constructor(element, onAdjust) {
    this.element = element;
    this.onAdjust = onAdjust;
    const [figure, canvas, tip] = /** @type {HTMLElement[]} */ ([...element.children]);
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
    this.tip = tip;
    this.axes = new Axes(figure, (view) => this.adjust(view, { x: view.x, y: view.y }));
  }

  /** @param {View} view @param {Partial<View>} change */
  adjust(view, change) {
    this.adjusted.set(view.key, change);
    Object.assign(view, change);
    this.draw();
    this.onAdjust();
  }

  /**
   * Lay a scene out at the present size.
   * @param {Scene} scene @param {{dark: boolean, stacked: boolean, live: boolean}} how
   */
  async arrange(scene, { dark, stacked, live }) {
    const width = Math.max(50, this.element.clientWidth);
    const stack = stacked ? stackedCells(scene, width) : null;
    this.element.style.height = stack ? `${Math.max(...stack.map(({ y, h }) => y + h))}px` : "";
    const height = Math.max(50, this.element.clientHeight);
    const look = lookFor(dark, width, height);
    const views = placePanels(
      this.pen,
      look,
      scene,
      stack ?? tiledCells(scene, width, height),
      live,
    );
    for (const view of views) {
      const old = this.views[view.index];
      if (this.grip?.view === view.index && old?.key === view.key)
        Object.assign(view, { x: old.x, y: old.y, plot: old.plot, left: old.left });
      Object.assign(view, this.adjusted.get(view.key));
    }
    await this.axes.show(look, views);
    [this.views, this.look] = [views, look];
    const [w, h] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== w || this.canvas.height !== h)
      Object.assign(this.canvas, { width: w, height: h });
    // For tests and embedders: where each plot is, in pixels and in its own units.
    this.element.dataset.panels = JSON.stringify(views.map(({ plot, x, y }) => ({ plot, x, y })));
  }

  /**
   * The marks of a view that show at a frame.
   * @param {View} view
   */
  marksOf(view, frame = this.frame) {
    const marks = view.panel.marks.map((mark) => markAt(mark, frame)).filter((mark) => mark.shown);
    const grip = this.grip;
    if (grip?.view !== view.index) return marks;
    return marks.map((mark) => {
      const held = mark.handles ? (grip.handle ?? -1) : (mark.rows?.indexOf(grip.row) ?? -1);
      if (held < 0) return mark;
      const moved = (/** @type {"x" | "y"} */ k) =>
        Array.from({ length: countOf(mark) }, (_, i) => (i === held ? grip[k] : item(mark[k], i)));
      return { ...mark, x: moved("x"), y: moved("y") };
    });
  }

  /** @param {Pair} pixel */
  viewAt = (pixel) => this.views.find((view) => within(view.plot, ...pixel));

  /**
   * Everything but the axes, on any canvas.
   * @param {Pen} pen @param {number} frame
   */
  paint(pen, frame, views = this.views) {
    pen.lineJoin = "round";
    for (const view of views) {
      drawHeadings(pen, this.look, view, frame);
      const [marks, to, { x, y, w, h }] = [this.marksOf(view, frame), scalesOf(view), view.plot];
      const spill = view.panel.axes || view.panel.equal ? 0 : 2; // room for a diagram's borders
      pen.save();
      pen.beginPath();
      pen.rect(x - spill, y - spill, w + 2 * spill, h + 2 * spill);
      pen.clip();
      if (view.panel.z) drawSpace(pen, this.look, view, marks);
      else for (const mark of marks) drawMark(pen, view.look, mark, to, view.plot);
      pen.restore();
    }
  }

  draw() {
    this.pen.reset();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.paint(this.pen, this.frame);
    this.#enlarged = false;
    this.hover();
  }

  /**
   * Redraw one panel alone, as under a drag.
   * @param {View} view
   */
  drawOne(view) {
    const { pen, tip } = this;
    const { x, y, w, h } = view.plot;
    pen.save();
    pen.beginPath();
    pen.rect(x, y, w, h);
    pen.clip();
    pen.clearRect(x, y, w, h);
    this.paint(pen, this.frame, [view]);
    pen.restore();
    tip.hidden = true;
  }

  /**
   * Show what is under the pointer.
   * @returns {void}
   */
  hover() {
    if (this.#enlarged) return this.draw();
    const { pointer, tip } = this;
    const view = pointer && !this.grip && this.viewAt(pointer);
    const found = view ? inspect(view, view.look, this.marksOf(view), pointer) : { lines: [] };
    tip.hidden = !found.lines.length;
    if (!view || tip.hidden) return;
    tip.textContent = found.lines.join("\n");
    const { clientWidth: width, clientHeight: height } = this.element;
    let [x, y] = [pointer[0] + 14, pointer[1] + 14];
    if (found.tile) {
      const small = fieldBox(found.tile, scalesOf(view));
      const side = Math.min(height - 50, width / 2, 14 * this.look.font);
      x = small.x + small.w + side + 12 < width ? small.x + small.w + 10 : small.x - side - 10;
      y = Math.max(2, Math.min(height - side - 40, small.y - side / 2));
      paintField(this.pen, this.look, found.tile, { x, y, w: side, h: side });
      this.#enlarged = true;
      y += side + 4;
    }
    if (x + tip.offsetWidth > width) x = Math.max(0, pointer[0] - 14 - tip.offsetWidth);
    tip.style.translate = `${x}px ${Math.min(y, height - tip.offsetHeight)}px`;
  }
}
