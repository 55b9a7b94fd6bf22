// @ts-check
// The Plotly figure under the canvas: ticks, grid lines and zooming.

import { FONTS } from "./palette.js";

/** Plotly reads tick text as markup. @param {string} text */
const inert = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Look} look @param {Axis} axis @param {Pair} range @param {number} room ticks that fit */
function axisLayout(look, axis, range, room) {
  const decades = Math.abs(Math.log10(range[1] / range[0]));
  const everyday = range[0] > 2e-4 && range[1] < 9e4;
  return {
    type: axis.log ? "log" : "linear",
    range: axis.log ? range.map(Math.log10) : [...range],
    nticks: Math.max(3, Math.min(9, Math.round(room))),
    ...(axis.log && decades > 1.5 && { dtick: Math.ceil(decades / Math.max(3, room)) }),
    ...(axis.log ? { exponentformat: "power", tickformat: everyday ? "~g" : "" } : { exponentformat: "e", minexponent: 5 }),
    ...(axis.ticks && {
      tickmode: "array",
      tickvals: axis.ticks.map(([place]) => place),
      ticktext: axis.ticks.map(([, text]) => inert(text)),
    }),
    minorloglabels: "complete",
    tickangle: 0,
    ticks: "outside",
    ticklen: 3,
    tickcolor: look.colors.faint,
    gridcolor: look.colors.grid,
    linecolor: look.colors.faint,
    showline: true,
    zeroline: false,
  };
}

export class Axes {
  /** @param {HTMLElement} element @param {(view: View) => void} onZoom */
  constructor(element, onZoom) {
    this.element = /** @type {any} */ (element);
    this.onZoom = onZoom;
    this.drawn = "";
    /** @type {View[]} */
    this.views = [];
  }

  /** Redraws only if something changed. @param {Look} look @param {View[]} views @param {number} width @param {number} height */
  async show(look, views, width, height) {
    this.views = views.filter(({ panel }) => panel.axes && !panel.z);
    /** @type {Record<string, any>} */
    const layout = {
      width,
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { family: FONTS, size: look.font - 1, color: look.colors.muted },
      hovermode: false,
      showlegend: false,
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: { visible: false, fixedrange: true },
      yaxis: { visible: false, fixedrange: true },
    };
    this.views.forEach(({ panel, plot, x, y }, i) => {
      const id = i ? i + 1 : "";
      layout[`xaxis${id}`] = {
        ...axisLayout(look, panel.x, x, plot.w / look.font / 4.2),
        anchor: `y${id}`,
        domain: [plot.x / width, (plot.x + plot.w) / width],
      };
      layout[`yaxis${id}`] = {
        ...axisLayout(look, panel.y, y, plot.h / look.font / 2.4),
        anchor: `x${id}`,
        domain: [1 - (plot.y + plot.h) / height, 1 - plot.y / height],
        ...(panel.equal && { scaleanchor: `x${id}` }),
      };
    });
    const [before, now] = [this.drawn, JSON.stringify(layout)];
    if (before === now) return;
    this.drawn = now;
    const config = { displayModeBar: false, doubleClick: false, showTips: false, showAxisDragHandles: false };
    // Plotly draws only the axes that some trace is on.
    const traces = this.views.map((_, i) => ({ x: [null], y: [null], xaxis: `x${i + 1}`, yaxis: `y${i + 1}` }));
    await Plotly.react(this.element, traces, layout, config);
    if (!before) this.element.on("plotly_relayout", (/** @type {object} */ moved) => this.#zoomed(moved));
  }

  /** @param {object} moved */
  #zoomed(moved) {
    this.drawn = "zoomed";
    this.views.forEach((view, i) => {
      const names = ["x", "y"].map((letter) => `${letter}axis${i ? i + 1 : ""}`);
      if (!Object.keys(moved).some((key) => names.includes(key.split(".")[0]))) return;
      [view.x, view.y] = names.map((name) => {
        const { range, type } = this.element.layout[name];
        return range.map((/** @type {number} */ end) => (type === "log" ? 10 ** end : end));
      });
      this.onZoom(view);
    });
  }

  /** The axes as a picture, `scale` times their size on screen. @param {number} scale */
  async picture(scale) {
    const { width, height } = this.element.layout;
    const image = new Image();
    image.src = await Plotly.toImage(this.element, { format: "png", width, height, scale });
    await image.decode();
    return image;
  }
}
