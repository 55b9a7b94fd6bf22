// @ts-check
// Presses on the stage: turning a 3D view, editing points and a panel's own action.
// A press that is none of these goes on to Plotly, which zooms.

import { nearest } from "./hover.js";
import { scalesOf } from "./layout.js";

const CLICK_SLACK = 4; // pixels that a press may wander and still be a click

/**
 * @param {import("./stage.js").Stage} stage
 * @param {Send | null} send
 * @param {() => number} brush the class that a click adds, or −1 to remove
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

  /** @param {View} view @param {Pair} pixel @returns {{row?: number, handle?: number} | null} */
  function grabbable(view, pixel, reach = 9) {
    const marks = send && !view.panel.z ? stage.marksOf(view) : [];
    const handle = nearest(
      view,
      stage.look,
      marks.filter((mark) => mark.handles),
      pixel,
      1.5 * reach,
    );
    if (handle) return { handle: handle.i };
    const rows = marks.filter((mark) => view.panel.editable && mark.rows);
    const point = nearest(view, stage.look, rows, pixel, reach);
    return point && { row: point.mark.rows[point.i] };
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
        stage.adjust(stage.views[view.index], {
          camera: [yaw + 0.4 * (event.clientX - press.clientX), tilted],
        });
      },
      () => {},
    );
  }

  /**
   * @param {PointerEvent} press @param {View} view @param {{row?: number, handle?: number}} held
   */
  function drag(press, view, held) {
    const gesture = Math.random();
    /** @param {PointerEvent} event @param {boolean} done */
    const report = (event, done) => {
      const place = placeOf(stage.views[view.index], pixelOf(event));
      stage.grip = { view: view.index, ...held, ...place };
      stage.drawOne(stage.views[view.index]);
      send?.({
        type: "row" in held ? "move" : "act",
        panel: view.index,
        ...held,
        ...place,
        gesture,
        done,
      });
    };
    follow(
      press,
      (event) => report(event, false),
      (event, dragged) => {
        if (dragged || held.handle === -1) report(event, true);
      },
    );
  }

  element.addEventListener(
    "pointerdown",
    (press) => {
      const pixel = pixelOf(press);
      const view = stage.viewAt(pixel);
      if (!view || press.shiftKey) return;
      const { z, action, editable } = view.panel;
      const held = grabbable(view, pixel, press.pointerType === "touch" ? 16 : 9);
      const erasing = press.button === 2 || press.altKey || brush() < 0;
      if (held?.row !== undefined && erasing) send?.({ type: "remove", row: held.row });
      else if (press.button) return;
      else if (z) turn(press, view);
      else if (held) drag(press, view, held);
      else if (send && action?.drag && !editable) drag(press, view, { handle: -1 });
      else {
        const click = editable
          ? { type: "add", group: brush() }
          : { type: "act", handle: -1, done: true };
        return follow(
          press,
          () => {},
          (_, dragged) => {
            if (!dragged && (editable ? !erasing : action))
              send?.({ ...click, panel: view.index, ...placeOf(view, pixel) });
          },
        );
      }
      claimed = true;
      press.preventDefault();
    },
    true,
  );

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
