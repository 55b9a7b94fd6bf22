// @ts-check
// The buttons that choose what a click on the picture does.

import { patch, setButtons } from "./markup.js";
import { classColor, classShape } from "./palette.js";
import { say } from "./words.js";

const GLYPHS = { circle: "●", triangle: "▲", square: "■", diamond: "◆", wedge: "▼", plus: "✚" };

export class Tools {
  /** @type {Tool} */
  chosen = 0;
  /** They stand behind one button until it is pressed, or the picture has been edited. */
  #unfolded = false;
  #classes = "";
  #page = "";
  #redraw = () => {};

  /** @param {Record<string, any>} parts the player's elements @param {boolean} live */
  constructor(parts, live) {
    this.parts = parts;
    this.live = live;
    parts.edit.onclick = () => {
      this.#unfolded = true;
      this.#redraw();
      parts.brushes.firstElementChild.focus();
    };
  }

  /** @param {Scene} scene @param {boolean} predicts whether Python can predict a click */
  show(scene, predicts) {
    const { parts } = this;
    this.#redraw = () => this.show(scene, predicts);
    const editable = scene.panels.some((panel) => panel.editable);
    const classes = editable ? scene.classes : [];
    /** @type {[Tool, string, string][]} each tool, its text and its full name */
    const tools = classes.map((name, k) => [
      k,
      classes.length > 2 ? "" : name,
      say("Add {name}", { name }),
    ]);
    if (editable && !classes.length) tools.push([0, say("Add"), say("Add points")]);
    if (editable) tools.push([-1, say("Remove"), say("Remove points")]);
    if (predicts && scene.panels.some((panel) => panel.predicts))
      tools.push(["predict", say("Predict"), say("Predict at a click")]);

    const isGone = !tools.some(([tool]) => tool === this.chosen);
    if (isGone || `${scene.classes}` !== this.#classes) this.chosen = 0;
    this.#classes = `${scene.classes}`;
    const [page] = scene.link.split("?");
    if (page !== this.#page) this.#unfolded = false;
    this.#page = page;
    this.#unfolded ||= this.chosen !== 0 || /[&#](edits|new)=[^&#]/.test(scene.link);

    const folded = editable && !this.#unfolded;
    patch(parts.tools, { hidden: !this.live || !tools.length });
    patch(parts.edit, { hidden: !folded });
    patch(parts.brushes, { hidden: folded });
    patch(parts.clear, { hidden: folded || !editable });
    setButtons(
      parts.brushes,
      tools.map(([tool, textContent, title]) => ({
        textContent,
        title,
        ariaLabel: title,
        ariaPressed: `${tool === this.chosen}`,
        onclick: () => this.#choose(tool),
      })),
    );
    [...parts.brushes.children].forEach(({ style }, k) => {
      const glyph = GLYPHS[/** @type {keyof GLYPHS} */ (classShape(k))];
      style.setProperty("--glyph", k < classes.length ? `"${glyph}"` : "none");
      style.setProperty("--glyph-color", `var(--${classColor(k)})`);
    });
  }

  /** @param {Tool} tool */
  #choose(tool) {
    this.chosen = tool === "predict" && this.chosen === tool ? 0 : tool;
    this.#redraw();
  }
}
