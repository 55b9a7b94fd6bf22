// @ts-check
// The picture: a canvas that shows one frame of a Scene.

import { drawAxes } from "./axes.js";
import { countOf, item, markAt } from "./decode.js";
import { drawHeadings } from "./headings.js";
import { inspect } from "./hover.js";
import { Ink } from "./ink.js";
import { keyOf, placePanels, scalesOf, stackedCells, tiledCells, within } from "./layout.js";
import { drawMark, fieldBox, paintField } from "./marks.js";
import { lookFor } from "./palette.js";
import { heldStill, zoomed } from "./ranges.js";
import { drawSpace } from "./space.js";

/**
 * A window moved to another screen may keep its size, yet have other pixels.
 * @param {WeakRef<Stage>} stage
 */
function followPixelRatio(stage) {
  const redraw = () => stage.deref() && (stage.deref()?.draw(), followPixelRatio(stage));
  const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  ratio.addEventListener("change", redraw, { once: true });
}

export class Stage {
  /**
   * The panels in sight.
   * @type {View[]}
   */
  views = [];
  frame = 0;
  ink = new Ink();
  look = lookFor(false, 0, 0);
  /**
   * The user's zooms and cameras, by view key.
   * @type {Map<string, Adjustment>}
   */
  adjusted = new Map();
  /** While a slider is held, `arrange` keeps the axes as they were. */
  held = false;
  /**
   * Drawn under the pointer at once, ahead of the refit.
   * @type {Grip | null}
   */
  grip = null;
  /** @type {Pair | null} */
  pointer = null;
  /**
   * The box being dragged out for a zoom.
   * @type {Rect | null}
   */
  selection = null;
  /** @type {number | null} */
  #enlarged = null;
  #tileShown = false;
  /** @type {Parameters<Stage["arrange"]> | null} */
  #arranged = null;
  #size = { w: 0, h: 0 };

  /** @param {HTMLElement} element @param {() => void} onAdjust */
  constructor(element, onAdjust) {
    this.element = element;
    this.onAdjust = onAdjust;
    this.canvas = Object.assign(document.createElement("canvas"), { role: "img" });
    this.pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
    this.tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
    element.replaceChildren(this.canvas, this.ink.root, this.tip);
    followPixelRatio(new WeakRef(this));
  }

  /** The index of the one panel that fills the stage, or null for all of them. */
  get enlarged() {
    return this.#enlarged;
  }

  set enlarged(index) {
    if (index === this.#enlarged) return;
    this.#enlarged = index;
    this.#again();
  }

  /** @param {View} view @param {Adjustment | null} change null takes the user's change back */
  adjust(view, change) {
    if (change) this.adjusted.set(view.key, change);
    else this.adjusted.delete(view.key);
    this.#again();
    this.onAdjust();
  }

  /**
   * Lay a scene out at the present size.
   * @param {Scene} scene @param {{dark: boolean, stacked: boolean, live: boolean}} how
   */
  arrange(scene, how) {
    this.#arranged = [scene, how];
    const { element, grip } = this;
    if (!scene.panels[this.#enlarged ?? 0]) this.#enlarged = null;
    const only = this.#enlarged;
    const frame = Math.min(this.frame, scene.timeline.values.length - 1);
    const panels = scene.panels.map((panel, index) => {
      const [key, old] = [keyOf(panel, index), this.viewOf(index)];
      const gripped = grip?.view === index;
      if (old?.key === key && (gripped || this.held))
        panel = heldStill(panel, old.panel, frame, gripped);
      return zoomed(panel, this.adjusted.get(key));
    });
    const shown =
      only === null
        ? { ...scene, panels }
        : { ...scene, panels: [withTargetNamed(panels[only], scene)], layout: "0" };
    const w = Math.max(50, element.clientWidth);
    const stack = how.stacked ? stackedCells(shown, w) : null;
    element.style.height = stack
      ? `${Math.ceil(Math.max(...stack.map(({ y, h }) => y + h)))}px`
      : "";
    const h = Math.max(50, element.clientHeight);
    if (w !== this.#size.w || h !== this.#size.h) this.ink.clear();
    const look = lookFor(how.dark, w, h);
    const views = placePanels(this.pen, look, shown, stack ?? tiledCells(shown, w, h), how.live);
    for (const view of views) {
      if (only !== null) [view.index, view.key] = [only, keyOf(view.panel, only)];
      const old = this.viewOf(view.index);
      if (grip?.view === view.index && old?.key === view.key)
        [view.plot, view.left] = [old.plot, old.left];
    }
    [this.views, this.look, this.#size] = [views, look, { w, h }];
    // For tests and embedders: where each plot is, in pixels and in its own units.
    element.dataset.panels = JSON.stringify(views.map(({ plot, x, y }) => ({ plot, x, y })));
  }

  #again() {
    if (!this.#arranged) return;
    this.ink.clear();
    this.arrange(...this.#arranged);
    this.draw();
  }

  /** @param {number} index a panel's, in the scene */
  viewOf = (index) => this.views.find((view) => view.index === index);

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
   * The picture, on any canvas.
   * @param {Pen} pen @param {number} frame
   */
  paint(pen, frame, views = this.views, look = this.look) {
    pen.lineJoin = "round";
    for (const view of views) {
      if (view.panel.axes && !view.panel.z) drawAxes(pen, look, view);
      drawHeadings(pen, look, view, frame);
      const [marks, to, { x, y, w, h }] = [this.marksOf(view, frame), scalesOf(view), view.plot];
      const spill = view.panel.axes || view.panel.equal ? 0 : 2; // room for a diagram's borders
      pen.save();
      pen.beginPath();
      pen.rect(x - spill, y - spill, w + 2 * spill, h + 2 * spill);
      pen.clip();
      if (view.panel.z) drawSpace(pen, look, view, marks);
      else for (const mark of marks) drawMark(pen, view.look, mark, to, view.plot);
      pen.restore();
    }
  }

  draw() {
    const { pen, canvas, selection } = this;
    const ratio = devicePixelRatio;
    const [width, height] = [this.#size.w, this.#size.h].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
    }
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.save();
    pen.scale(ratio, ratio);
    this.paint(pen, this.frame);
    if (selection) {
      pen.fillStyle = pen.strokeStyle = this.look.colors.model;
      pen.strokeRect(selection.x, selection.y, selection.w, selection.h);
      pen.globalAlpha = 0.12;
      pen.fillRect(selection.x, selection.y, selection.w, selection.h);
    }
    pen.restore();
    pen.scale(ratio, ratio);
    this.#tileShown = false;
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
    if (this.#tileShown) return this.draw();
    const { pointer, tip } = this;
    const view = pointer && !this.grip && !this.selection && this.viewAt(pointer);
    const found = view ? inspect(view, view.look, this.marksOf(view), pointer) : { lines: [] };
    tip.hidden = !found.lines.length;
    if (!view || tip.hidden) return;
    tip.textContent = found.lines.join("\n");
    const { w: width, h: height } = this.#size;
    let [x, y] = [pointer[0] + 14, pointer[1] + 14];
    if (found.tile) {
      const small = fieldBox(found.tile, scalesOf(view));
      const side = Math.min(height - 50, width / 2, 14 * this.look.font);
      x = small.x + small.w + side + 12 < width ? small.x + small.w + 10 : small.x - side - 10;
      y = Math.max(2, Math.min(height - side - 40, small.y - side / 2));
      this.pen.save();
      paintField(this.pen, this.look, found.tile, { x, y, w: side, h: side });
      this.pen.restore();
      this.#tileShown = true;
      y += side + 4;
    }
    if (x + tip.offsetWidth > width) x = Math.max(0, pointer[0] - 14 - tip.offsetWidth);
    tip.style.translate = `${x}px ${Math.min(y, height - tip.offsetHeight)}px`;
  }
}

/**
 * Only the first panel names a user's target, so any other must when it is shown alone.
 * @param {Panel} panel @param {Scene} scene
 */
function withTargetNamed(panel, { target_note }) {
  if (!target_note || panel.note.includes(target_note)) return panel;
  return { ...panel, note: `${target_note} ${panel.note}`.trim() };
}
