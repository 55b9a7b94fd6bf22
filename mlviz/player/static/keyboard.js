// @ts-check
// The panels for one who uses no pointer: each has a description, and where a click would do
// something, the arrow keys move a cursor that stands for the pointer.

import { countOf, item } from "./decode.js";
import { describePanel } from "./description.js";
import { scalesOf } from "./layout.js";
import { numeral } from "./lettering.js";
import { dom, patch } from "./markup.js";
import { clickEvent, grabbable, placeOf } from "./pointer.js";
import { say } from "./words.js";

const STRIDE = 0.02; // of the plot, for each press of an arrow
const LONG_STRIDE = 0.1; // with Shift
const CALM = 150; // ms without another frame, before the panels are described
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class PanelKeys {
  #panels = dom("div", { className: "panels" });
  #cursor = dom("div", { className: "cursor", hidden: true });
  #hint = dom("p", { className: "key-hint", id: `mlviz-${Math.random()}`, hidden: true });
  #spoken = dom("p", { className: "spoken", ariaLive: "polite" });
  /** @type {Pair} the cursor, as shares of the plot from its top left */
  #at = [0.5, 0.5];
  /** @type {Held | null} the point that moves with the cursor */
  #carried = null;
  #visited = -1;
  #timer = 0;

  /** @param {import("./stage.js").Stage} stage @param {Send | null} send @param {() => Tool} tool */
  constructor(stage, send, tool) {
    this.stage = stage;
    this.send = send;
    this.tool = tool;
    stage.element.append(this.#panels, this.#cursor, this.#hint, this.#spoken);
  }

  /** Describe the panels once the picture is still, so that drawing never waits for it. */
  showSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#show(), CALM);
  }

  #show() {
    const { stage } = this;
    const views = stage.views.filter(({ panel }) => panel.marks.length || panel.editable);
    const { children } = this.#panels;
    while (children.length > views.length) this.#panels.lastElementChild?.remove();
    views.forEach((view, k) => {
      const { panel, plot, index } = view;
      const element = /** @type {HTMLElement} */ (
        children[k] ?? this.#panels.appendChild(dom("div"))
      );
      const acts = !!this.send && !panel.z && (panel.editable || panel.predicts || !!panel.action);
      const description = describePanel(panel, stage.marksOf(view), stage.frame);
      patch(element, {
        role: acts ? "application" : "img",
        ariaLabel: description || say("Panel {k}", { k: index + 1 }),
        onkeydown: (event) => this.#onKey(event, index),
        onfocus: () => this.#enter(index),
        onblur: () => this.#leave(),
      });
      if (acts) {
        element.tabIndex = 0;
        element.setAttribute("aria-describedby", this.#hint.id);
      } else {
        element.removeAttribute("tabindex");
        element.removeAttribute("aria-describedby");
      }
      element.style.cssText = `left:${plot.x}px;top:${plot.y}px;width:${plot.w}px;height:${plot.h}px`;
    });
  }

  /** @param {number} index */
  #enter(index) {
    const view = this.stage.viewOf(index);
    if (!view) return;
    this.#hint.textContent = view.panel.editable
      ? say(
          "Arrows move the cursor, and Enter adds a point. Page Down goes to the next point, Space picks it up or puts it down, and Delete removes it.",
        )
      : say(
          "Arrows move the cursor, and Enter clicks. Page Down goes to the next handle, and Space picks it up or puts it down.",
        );
    this.#hint.hidden = false;
    this.#cursor.hidden = false;
    this.#showCursor(view);
  }

  #leave() {
    this.#hint.hidden = true;
    this.#cursor.hidden = true;
    this.#carried = null;
  }

  /** @param {View} view @returns {Pair} */
  #pixelIn({ plot }) {
    return [plot.x + this.#at[0] * plot.w, plot.y + this.#at[1] * plot.h];
  }

  /** @param {View} view @param {string} news */
  #showCursor(view, news = "") {
    const pixel = this.#pixelIn(view);
    const { x, y } = placeOf(view, pixel);
    this.#cursor.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    this.#cursor.classList.toggle("carrying", !!this.#carried);
    this.#spoken.textContent = `${news} (${numeral(x, 3)}, ${numeral(y, 3)})`;
  }

  /** @param {KeyboardEvent} event @param {number} index */
  #onKey(event, index) {
    const view = this.stage.viewOf(index);
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (!view || ctrlKey || metaKey || altKey) return;
    let news = "";
    if (key in ARROWS) this.#move(ARROWS[key], shiftKey ? LONG_STRIDE : STRIDE);
    else if (key === "PageDown" || key === "PageUp")
      news = this.#visit(view, key === "PageUp" ? -1 : 1);
    else if (key === " " || (key === "Enter" && this.#carried)) news = this.#pickUpOrPutDown(view);
    else if (key === "Escape" && this.#carried) this.#carried = null;
    else if (key === "Delete" || key === "Backspace") news = this.#remove(view);
    else if (key === "Enter") news = this.#click(view);
    else return;
    event.preventDefault();
    event.stopPropagation();
    this.#showCursor(view, news);
  }

  /** @param {Pair} direction @param {number} stride */
  #move(direction, stride) {
    for (const k of [0, 1])
      this.#at[k] = Math.max(0, Math.min(1, this.#at[k] + stride * direction[k]));
  }

  /**
   * Go to the next point or handle, from left to right.
   * @param {View} view @param {number} by
   */
  #visit(view, by) {
    const { plot, panel } = view;
    const to = scalesOf(view);
    const marks = this.stage.marksOf(view);
    const points = marks
      .filter((mark) => mark.handles || (panel.editable && mark.rows))
      .flatMap((mark) =>
        Array.from({ length: countOf(mark) }, (_, i) => ({
          name: item(mark.label, item(mark.group, i)) || "",
          across: (to.x(item(mark.x, i)) - plot.x) / plot.w,
          down: (to.y(item(mark.y, i)) - plot.y) / plot.h,
        })),
      )
      .filter(({ across, down }) => across >= 0 && across <= 1 && down >= 0 && down <= 1)
      .sort((a, b) => a.across - b.across);
    if (!points.length) return say("There is no point here.");
    this.#visited = (this.#visited + by + points.length) % points.length;
    const { name, across, down } = points[this.#visited];
    this.#at = [across, down];
    return name;
  }

  /** @param {View} view */
  #pickUpOrPutDown(view) {
    const pixel = this.#pixelIn(view);
    const carried = this.#carried;
    if (!carried) {
      this.#carried = grabbable(this.stage, view, pixel);
      return this.#carried ? say("Picked up.") : say("There is no point here.");
    }
    this.#carried = null;
    const type = "row" in carried ? "move" : "act";
    this.send?.({ type, panel: view.index, ...carried, ...placeOf(view, pixel) });
    return say("Put down.");
  }

  /** @param {View} view */
  #remove(view) {
    const held = grabbable(this.stage, view, this.#pixelIn(view));
    if (held?.row === undefined) return say("There is no point here.");
    this.#carried = null;
    this.send?.({ type: "remove", panel: view.index, ...held });
    return say("Removed.");
  }

  /** @param {View} view */
  #click(view) {
    const [tool, pixel] = [this.tool(), this.#pixelIn(view)];
    if (tool === -1 && view.panel.editable) return this.#remove(view);
    if (tool === "point" || tool === "pen") this.stage.ink.point(pixel);
    const event = clickEvent(view.panel, tool);
    if (event) this.send?.({ ...event, panel: view.index, ...placeOf(view, pixel) });
    return event?.type === "add" ? say("Added.") : "";
  }
}
