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
  #presenting = false;
  #classes = "";
  #page = "";
  #redraw = () => {};

  /**
   * @param {Record<string, any>} parts the player's elements @param {boolean} live
   * @param {() => void} onChoice
   */
  constructor(parts, live, onChoice) {
    this.onChoice = onChoice;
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

    if (this.#presenting && !editable && scene.panels.some((panel) => panel.action))
      tools.unshift([0, say("Set"), say("Let a click set what the panel says")]);
    if (this.#presenting && tools.length)
      tools.push(["point", say("Point"), say("Point at a click")]);

    const isGone = !tools.some(([tool]) => tool === this.chosen);
    const isOtherData = `${scene.classes}` !== this.#classes;
    if (this.chosen !== "pen" && (isGone || isOtherData)) this.chosen = this.#usual;
    this.#classes = `${scene.classes}`;
    const [page] = scene.link.split("?");
    if (page !== this.#page) this.#unfolded = false;
    this.#page = page;
    this.#unfolded ||= /[&#](edits|new)=[^&#]/.test(scene.link);

    const folded = editable && !this.#unfolded && !this.#presenting;
    patch(parts.tools, { hidden: !this.live || !tools.length });
    patch(parts.pen, { ariaPressed: `${this.chosen === "pen"}` });
    parts.stage.classList.toggle("pen", this.chosen === "pen");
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

  /** Before a hall, a click only points until another tool is chosen. @returns {Tool} */
  get #usual() {
    return this.#presenting ? "point" : 0;
  }

  /** @param {boolean} on */
  present(on) {
    this.#presenting = on;
    this.chosen = this.#usual;
  }

  togglePen() {
    this.#choose("pen");
  }

  /** @param {Tool} tool pressing one that is not a class again puts it down */
  #choose(tool) {
    const isPutDown = this.chosen === tool && typeof tool === "string";
    this.chosen = isPutDown ? this.#usual : tool;
    this.#redraw();
    this.onChoice();
  }
}
