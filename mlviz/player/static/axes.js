// @ts-check
// The Plotly figures under the canvas: ticks, grid lines and zooming.

import { FONTS } from "./palette.js";

/**
 * Plotly reads tick text as markup.
 * @param {string} text
 */
const inert = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Look} look @param {Axis} axis @param {Pair} range @param {number} room ticks that fit */
function axisLayout(look, axis, range, room) {
  const decades = Math.abs(Math.log10(range[1] / range[0]));
  const everyday = range[0] > 2e-4 && range[1] < 9e4;
  return {
    type: axis.log ? "log" : "linear",
    range: axis.log ? range.map(Math.log10) : [...range],
    nticks: Math.max(3, Math.min(9, Math.round(room))),
    ...(axis.log && decades > 1.5 && { dtick: Math.ceil(decades / Math.max(3, room)) }),
    ...(axis.log
      ? { exponentformat: "power", tickformat: everyday ? "~g" : "" }
      : { exponentformat: "e", minexponent: 5 }),
    ...(axis.ticks && {
      tickmode: "array",
      tickvals: axis.ticks.map(([place]) => place),
      ticktext: axis.ticks.map(([, text]) => inert(text)),
    }),
    minorloglabels: "complete",
    tickangle: 0,
    ticklabeloverflow: "allow",
    ticks: "outside",
    ticklen: 3,
    tickcolor: look.colors.faint,
    gridcolor: look.colors.grid,
    linecolor: look.colors.faint,
    showline: true,
    zeroline: false,
  };
}

const CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  showTips: false,
  showAxisDragHandles: false,
};

/** @param {Look} look @param {View} view */
function figureLayout(look, { panel, cell, plot, x, y }) {
  const [l, t] = [plot.x - cell.x, plot.y - cell.y];
  return {
    width: cell.w,
    height: cell.h,
    margin: {
      l,
      t,
      r: cell.w - l - plot.w,
      b: Math.max(0, cell.h - t - plot.h),
      autoexpand: false,
    },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: FONTS, size: look.font - 1, color: look.colors.muted },
    hovermode: false,
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    xaxis: axisLayout(look, panel.x, x, plot.w / look.font / 4.2),
    yaxis: {
      ...axisLayout(look, panel.y, y, plot.h / look.font / 2.4),
      ...(panel.equal && { scaleanchor: "x" }),
    },
  };
}

/** A figure for each panel with axes, so that a change of one range redraws one figure. */
export class Axes {
  /** @type {{element: any, view: View, drawn: string}[]} */
  #figures = [];

  /** @param {HTMLElement} element @param {(view: View) => void} onZoom */
  constructor(element, onZoom) {
    this.element = element;
    this.onZoom = onZoom;
  }

  /** @param {Look} look @param {View[]} views */
  async show(look, views) {
    const flat = views.filter(({ panel }) => panel.axes && !panel.z);
    for (const { element } of this.#figures.splice(flat.length))
      (Plotly.purge(element), element.remove());
    await Promise.all(flat.map((view, i) => this.#draw(i, view, figureLayout(look, view))));
  }

  /** @param {number} i @param {View} view @param {object} layout */
  async #draw(i, view, layout) {
    const isNew = !this.#figures[i];
    this.#figures[i] ??= {
      element: this.element.appendChild(document.createElement("div")),
      view,
      drawn: "",
    };
    const [figure, wanted] = [this.#figures[i], JSON.stringify(layout)];
    figure.view = view;
    Object.assign(figure.element.style, {
      position: "absolute",
      left: `${view.cell.x}px`,
      top: `${view.cell.y}px`,
    });
    if (figure.drawn === wanted) return;
    figure.drawn = wanted;
    await Plotly.react(figure.element, [], layout, CONFIG);
    if (!isNew) return;
    figure.element.on("plotly_relayout", () => {
      figure.drawn = "";
      [figure.view.x, figure.view.y] = ["xaxis", "yaxis"].map((name) => {
        const { range, type } = figure.element.layout[name];
        return range.map((/** @type {number} */ end) => (type === "log" ? 10 ** end : end));
      });
      this.onZoom(figure.view);
    });
  }

  /**
   * Each figure as a picture `scale` times its size on screen, with its place.
   * @param {number} scale
   */
  pictures(scale) {
    return Promise.all(
      this.#figures.map(async ({ element, view: { cell } }) => {
        const image = new Image();
        image.src = await Plotly.toImage(element, {
          format: "png",
          width: cell.w,
          height: cell.h,
          scale,
        });
        await image.decode();
        return { image, ...cell };
      }),
    );
  }
}
