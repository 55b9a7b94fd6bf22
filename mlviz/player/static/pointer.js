// @ts-check
// Presses on the stage: zooming, turning a 3D view, editing points and a panel's own action.

import { item } from "./decode.js";
import { nearest } from "./hover.js";
import { scalesOf } from "./layout.js";
import { zoomBox } from "./ranges.js";

const CLICK_SLACK = 4; // pixels that a press may wander and still be a click

/**
 * @param {import("./stage.js").Stage} stage
 * @param {Send | null} send
 * @param {() => number | "predict"} brush the class that a click adds, −1 to remove, or "predict"
 */
export function watchPointer(stage, send, brush) {
  const { element } = stage;
  let claimed = false;

  /** @param {MouseEvent} event @returns {Pair} */
  const pixelOf = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  /** @param {View} view @param {Pair} pixel */
  const placeOf = (view, [px, py]) => {
    const [to, { x, y, w, h }] = [scalesOf(view), view.plot];
    return {
      x: to.fromX(Math.max(x, Math.min(x + w, px))),
      y: to.fromY(Math.max(y, Math.min(y + h, py))),
    };
  };

  /**
   * The handle or data row under a pixel, with its own place.
   * @param {View} view @param {Pair} pixel
   * @returns {{row?: number, handle?: number, x: number, y: number} | null}
   */
  function grabbable(view, pixel, reach = 9) {
    const marks = send && !view.panel.z ? stage.marksOf(view) : [];
    const handle = nearest(
      view,
      stage.look,
      marks.filter((mark) => mark.handles),
      pixel,
      1.5 * reach,
    );
    const where = (/** @type {{mark: Mark, i: number}} */ { mark, i }) => ({
      x: item(mark.x, i),
      y: item(mark.y, i),
    });
    if (handle) return { handle: handle.i, ...where(handle) };
    const rows = marks.filter((mark) => view.panel.editable && mark.rows);
    const point = nearest(view, stage.look, rows, pixel, reach);
    return point && { row: point.mark.rows[point.i], ...where(point) };
  }

  /**
   * Follows a press until it ends.
   * @param {PointerEvent} press @param {(event: PointerEvent) => void} onDrag
   * @param {(event: PointerEvent, dragged: boolean) => void} onEnd
   */
  function follow(press, onDrag, onEnd) {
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

  /** @param {PointerEvent} press @param {View} view */
  function turn(press, view) {
    const [yaw, tilt] = view.camera;
    follow(
      press,
      (event) => {
        const tilted = Math.max(2, Math.min(85, tilt + 0.3 * (event.clientY - press.clientY)));
        stage.adjust(view, {
          camera: [yaw + 0.4 * (event.clientX - press.clientX), tilted],
        });
      },
      () => {},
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
   * @param {{row?: number, handle?: number, x: number, y: number}} held
   */
  function drag(press, view, held) {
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
        else if (type === "act") send?.({ type, panel, ...held, gesture, done: true });
      },
    );
  }

  element.addEventListener("pointerdown", (press) => {
    const pixel = pixelOf(press);
    const view = stage.viewAt(pixel);
    if (!view) return;
    const { z, action, editable, predicts } = view.panel;
    const [tool, finger] = [brush(), press.pointerType === "touch"];
    const here = { panel: view.index, ...placeOf(view, pixel) };
    const held = grabbable(view, pixel, finger ? 16 : 9);
    const erasing = press.button === 2 || press.altKey || tool === -1;
    /** @param {Record<string, any> | false | null} event what a click sends, if anything */
    const zoomOr = (event) => {
      zoom(press, view, () => event && send?.({ ...event, ...here }));
      claimed = !finger;
    };
    claimed = true;
    if (held?.row !== undefined && erasing) {
      send?.({ type: "remove", panel: view.index, ...held });
      follow(
        press,
        () => {},
        () => {},
      );
    } else if (press.button) claimed = false;
    else if (z) turn(press, view);
    else if (press.shiftKey) zoomOr(null);
    else if (tool === "predict" && predicts) zoomOr({ type: "predict" });
    else if (held) drag(press, view, held);
    else if (editable) zoomOr(!erasing && tool !== "predict" && { type: "add", group: tool });
    else if (send && action?.drag) drag(press, view, { handle: -1, ...placeOf(view, pixel) });
    else zoomOr(action && { type: "act", handle: -1, done: true });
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
    if (claimed) return;
    const pixel = (stage.pointer = pixelOf(event));
    const view = stage.viewAt(pixel);
    element.classList.toggle("grab", !!view && !!(view.panel.z || grabbable(view, pixel)));
    stage.hover();
  });
  element.addEventListener("pointerleave", () => {
    stage.pointer = null;
    stage.hover();
  });
}
