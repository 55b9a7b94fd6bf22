// @ts-check
// An explorer with a page of its own round it, for a live export, a static site and a notebook.
// It needs player.css and controls.css.

import { Explorer } from "./explorer.js";
import { shrinkToFit, wrapAtGaps } from "./formulas.js";
import { dom, patch } from "./markup.js";

export class Standalone {
  heading = dom("h1");
  /** For the host's explanation. While it has anything in it, a button leads there. */
  below = dom("div", { className: "mlviz-below" });
  /** Called as `Explorer.onSettled` is. */
  onSettled = () => {};

  /**
   * Start it with `explorer.session.begin(bytes)` or `explorer.session.open(link)`.
   * @param {HTMLElement} parent @param {Host} host
   */
  constructor(parent, host) {
    const explorer = (this.explorer = new Explorer(host));
    const { tabs, controls, picture } = explorer.places;
    const top = dom("div", { className: "mlviz-top" }, this.heading, tabs);
    const sheet = dom("div", { className: "mlviz-sheet" }, top, picture, controls);
    this.root = parent.appendChild(dom("div", { className: "mlviz-page" }, sheet, this.below));
    const { explain } = explorer.player.parts;
    explain.onclick = () => this.below.scrollIntoView({ behavior: "smooth" });
    const onExplained = () => {
      explain.hidden = !this.below.firstChild;
      wrapAtGaps(this.below);
    };
    new MutationObserver(onExplained).observe(this.below, { childList: true });
    const fit = () => requestAnimationFrame(() => shrinkToFit(this.below));
    new ResizeObserver(fit).observe(this.below);
    explorer.onSettled = () => {
      patch(this.heading, { textContent: explorer.reply?.title ?? "" });
      this.onSettled();
    };
    this.setDark(matchMedia("(prefers-color-scheme: dark)").matches);
  }

  /** @param {boolean} dark */
  setDark(dark) {
    this.explorer.setDark(dark);
    this.root.style.cssText = this.explorer.places.picture.style.cssText;
  }
}
