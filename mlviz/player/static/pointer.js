// @ts-check
// Presses on the stage: zooming, turning a 3D view, editing points, a panel's own action and the pen.

import { item } from "./decode.js";
import { nearest } from "./hover.js";
import { scalesOf } from "./layout.js";
import { zoomBox } from "./ranges.js";

const CLICK_SLACK = 4; // pixels that a press may wander and still be a click

/**
 * The place in a plot that is nearest to a pixel, in the plot's own units.
 * @param {View} view @param {Pair} pixel
 */
export function placeOf(view, [px, py]) {
  const to = scalesOf(view);
  const { x, y, w, h } = view.plot;
  return {
    x: to.fromX(Math.max(x, Math.min(x + w, px))),
    y: to.fromY(Math.max(y, Math.min(y + h, py))),
  };
}

/**
 * The handle or data row under a pixel.
 * @param {import("./stage.js").Stage} stage @param {View} view @param {Pair} pixel
 * @returns {Held | null}
 */
export function grabbable(stage, view, pixel, reach = 9) {
  const marks = view.panel.z ? [] : stage.marksOf(view);
  const where = (/** @type {{mark: Mark, i: number}} */ { mark, i }) => ({
    x: item(mark.x, i),
    y: item(mark.y, i),
  });
  const handles = marks.filter((mark) => mark.handles);
  const handle = nearest(view, stage.look, handles, pixel, 1.5 * reach);
  if (handle) return { handle: handle.i, ...where(handle) };
  const rows = marks.filter((mark) => view.panel.editable && mark.rows);
  const point = nearest(view, stage.look, rows, pixel, reach);
  return point && { row: point.mark.rows[point.i], ...where(point) };
}

/**
 * What a click on an empty place sends, if anything.
 * @param {Panel} panel @param {Tool} tool
 */
export function clickEvent({ editable, predicts, action }, tool) {
  if (tool === "point" || tool === "pen") return null;
  if (tool === "predict" && predicts) return { type: "predict" };
  if (editable) return tool === "predict" || tool < 0 ? null : { type: "add", group: tool };
  return action && { type: "act", handle: -1, done: true };
}

/**
 * @param {import("./stage.js").Stage} stage @param {Send | null} send @param {() => Tool} brush
 */
export function watchPointer(stage, send, brush) {
  const { element } = stage;
  let claimed = false;

  /** @param {MouseEvent} event @returns {Pair} */
  const pixelOf = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  /**
   * Follows a press until it ends.
   * @param {PointerEvent} press @param {(event: PointerEvent) => void} onDrag
   * @param {(event: PointerEvent, dragged: boolean) => void} onEnd
   */
  function follow(press, onDrag = () => {}, onEnd = () => {}) {
    const over = new AbortController();
    const options = { signal: over.signal, capture: true };
    let [dragged, last] = [false, press];
    addEventListener(
      "pointermove",
      (event) => {
        dragged ||=
          Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_SLACK;
        if (dragged) onDrag((last = event));
      },
      options,
    );
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(
        type,
        () => {
          over.abort();
          claimed = false;
          if (dragged || type === "pointerup") onEnd(last, dragged);
        },
        options,
      );
  }

  /** @param {PointerEvent} press @param {View} view @param {(() => void) | null} onClick */
  function turn(press, view, onClick) {
    const [yaw, tilt] = view.camera;
    follow(
      press,
      (event) => {
        const tilted = Math.max(2, Math.min(85, tilt + 0.3 * (event.clientY - press.clientY)));
        stage.adjust(view, {
          camera: [yaw + 0.4 * (event.clientX - press.clientX), tilted],
        });
      },
      (_, dragged) => dragged || onClick?.(),
    );
  }

  /**
   * A drag zooms; a click does what is given.
   * @param {PointerEvent} press @param {View} view @param {() => void} onClick
   */
  function zoom(press, view, onClick) {
    const zooms = view.panel.axes && press.pointerType !== "touch"; // a finger scrolls the page
    const start = pixelOf(press);
    follow(
      press,
      (event) => {
        if (!zooms) return;
        stage.selection = zoomBox(view, start, pixelOf(event));
        stage.draw();
      },
      (_, dragged) => {
        const [box, to] = [stage.selection, scalesOf(view)];
        stage.selection = null;
        if (!dragged) return onClick();
        if (!box) return;
        /** @type {Pair[]} */
        const [x, y] = [
          [to.fromX(box.x), to.fromX(box.x + box.w)],
          [to.fromY(box.y + box.h), to.fromY(box.y)],
        ];
        const resolved = [x, y].every(([a, b]) => Math.abs(b - a) > 1e-11 * Math.abs(a));
        if (resolved) stage.adjust(view, { x, y });
        else stage.draw();
      },
    );
  }

  /**
   * @param {PointerEvent} press @param {View} view
   * @param {Held} held @param {(() => void) | null} onClick in place of the panel's action
   */
  function drag(press, view, held, onClick) {
    const [gesture, panel] = [Math.random(), view.index];
    const type = "row" in held ? "move" : "act";
    /** @param {PointerEvent} event @param {boolean} done */
    const report = (event, done) => {
      const now = stage.viewOf(panel) ?? view;
      const place = placeOf(now, pixelOf(event));
      stage.grip = { view: panel, ...held, ...place };
      stage.drawOne(now);
      send?.({ type, panel, ...held, ...place, gesture, done });
    };
    follow(
      press,
      (event) => report(event, false),
      (event, dragged) => {
        if (dragged) report(event, true);
        else if (onClick) onClick();
        else if (type === "act") send?.({ type, panel, ...held, gesture, done: true });
      },
    );
  }

  element.addEventListener("pointerdown", (press) => {
    const pixel = pixelOf(press);
    const view = stage.viewAt(pixel);
    const tool = brush();
    if (tool === "pen" && !press.button) {
      const extend = stage.ink.stroke(pixel);
      claimed = true;
      return follow(press, (event) => extend(pixelOf(event)));
    }
    const points = tool === "point";
    if (!view) return points && !press.button && stage.ink.point(pixel);
    const { z, action, editable, predicts } = view.panel;
    const finger = press.pointerType === "touch";
    const here = { panel: view.index, ...placeOf(view, pixel) };
    const held = send && grabbable(stage, view, pixel, finger ? 16 : 9);
    const erasing = !points && (press.button === 2 || press.altKey || tool === -1);
    const point = points ? () => stage.ink.point(pixel) : null;
    /** @param {Record<string, any> | null} event what a click sends, if anything */
    const zoomOr = (event) => {
      zoom(press, view, point ?? (() => event && send?.({ ...event, ...here })));
      claimed = !finger;
    };
    claimed = true;
    if (held?.row !== undefined && erasing) {
      send?.({ type: "remove", panel: view.index, ...held });
      follow(press);
    } else if (press.button) claimed = false;
    else if (z) turn(press, view, point);
    else if (press.shiftKey) zoomOr(null);
    else if (tool === "predict" && predicts) zoomOr({ type: "predict" });
    else if (held) drag(press, view, held, point);
    else if (editable && erasing) zoomOr(null);
    else if (!editable && send && action?.drag) drag(press, view, { handle: -1, ...here }, point);
    else zoomOr(clickEvent(view.panel, tool));
  });

  // WebKit would otherwise select the page's text as a drag passes over it.
  element.addEventListener("mousedown", (event) => {
    if (!claimed) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (element.closest("[tabindex]"))?.focus({
      preventScroll: true,
    });
  });
  element.addEventListener("dblclick", (event) => {
    const view = stage.viewAt(pixelOf(event));
    const clicksAct = send && (view?.panel.editable || view?.panel.action) && !event.shiftKey;
    if (view && !clicksAct && stage.adjusted.has(view.key)) stage.adjust(view, null);
  });
  element.addEventListener("touchstart", (event) => claimed && event.preventDefault(), {
    passive: false,
  });
  element.addEventListener("contextmenu", (event) => {
    if (send && stage.viewAt(pixelOf(event))?.panel.editable) event.preventDefault();
  });
  element.addEventListener("pointermove", (event) => {
    if (claimed || brush() === "pen") return;
    const pixel = (stage.pointer = pixelOf(event));
    const view = stage.viewAt(pixel);
    element.classList.toggle(
      "grab",
      !!view && !!(view.panel.z || (send && grabbable(stage, view, pixel))),
    );
    stage.hover();
  });
  element.addEventListener("pointerleave", () => {
    stage.pointer = null;
    stage.hover();
  });
}
