// @ts-check
// The player: a stage, a transport and the buttons around them. It computes no model.

import { describeScene } from "./description.js";
import { exportFile } from "./exporting.js";
import { FrameWords } from "./frame-words.js";
import { PanelKeys } from "./keyboard.js";
import { MARKUP, closeLikeMenu, dom, markupWords, patch, setButtons, wantsKey } from "./markup.js";
import { FONTS } from "./palette.js";
import { watchPointer } from "./pointer.js";
import { Presentation } from "./presentation.js";
import { isTurnedOff, shortcutsAreOn, turnShortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";
import { say } from "./words.js";

const PHONE = 620; // narrower than this, panels are stacked

export class Player {
  /** @type {Scene | null} */
  scene = null;
  dark = false;
  /** Whether Python can predict a click. */
  predicts = false;
  /**
   * More buttons for the scene's notice.
   * @type {Offer[]}
   */
  offers = [];
  /** Called when another frame shows. */
  onFrame = () => {};
  /**
   * Page Up or Page Down; a deck replaces it.
   * @param {number} by
   */
  onClicker = (by) => this.transport.seek(this.transport.frame + by);
  #shown = 0;
  /** @type {[Scene, Opening | null] | null} what came while the player was out of sight */
  #unseen = null;
  #zooms = dom("div", { className: "enlargers" });
  #gone = new AbortController();

  /**
   * @param {HTMLElement} parent @param {Send | null} send
   * @param {{keys?: EventTarget, request?: Ask | null}} host
   */
  constructor(parent, send, { keys = window, request = null } = {}) {
    this.send = send;
    const className = send ? "mlviz" : "mlviz offline";
    const root = (this.root = dom("div", { className, tabIndex: -1, innerHTML: MARKUP }));
    root.style.fontFamily = FONTS;
    root.dataset.testid = "mlviz-player";
    parent.append(root);
    /** @type {Record<string, any>} */
    const parts = (this.parts = {});
    for (const part of root.querySelectorAll("[data-part]"))
      parts[`${part.getAttribute("data-part")}`] = part;
    this.words = new FrameWords(parts, send);
    this.tools = new Tools(parts, !!send, () => this.refresh());
    this.presentation = new Presentation(this, this.#gone.signal);
    const stage = (this.stage = new Stage(parts.stage, () => this.#showStageButtons()));
    const transport = (this.transport = new Transport(() => this.#showFrame()));
    watchPointer(stage, send, () => this.tools.chosen);
    this.panelKeys = new PanelKeys(stage, send, () => this.tools.chosen);
    parts.stage.after(this.#zooms);
    this.showWords();

    parts.play.onclick = () => transport.toggle();
    parts.back.onclick = () => transport.seek(transport.frame - 1);
    parts.forward.onclick = () => transport.seek(transport.frame + 1);
    parts.scrubber.oninput = () => transport.seek(+parts.scrubber.value);
    parts.speed.onchange = () => (transport.speed = +parts.speed.value);
    parts.shortcuts.onchange = () => turnShortcuts(parts.shortcuts.checked);
    parts.options.ontoggle = () => (parts.shortcuts.checked = shortcutsAreOn());
    parts.unzoom.onclick = () => (stage.adjusted.clear(), this.refresh());
    for (const item of parts.menu.querySelectorAll("[data-export]"))
      item.onclick = () => exportFile(this, request, item.dataset.export);
    const { signal } = this.#gone;
    closeLikeMenu(parts.menu, signal);
    closeLikeMenu(parts.options, signal);
    keys.addEventListener("keydown", (key) => this.#onKey(/** @type {KeyboardEvent} */ (key)), {
      signal,
    });
    document.fonts.addEventListener("loadingdone", () => this.refresh(), { signal });
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.refresh()));
    sizes.observe(parts.stage);
    signal.onabort = () => sizes.disconnect();
  }

  /** The name for a file made from this scene. */
  get name() {
    return this.scene?.link.split("?")[0] || "mlviz";
  }

  get presenting() {
    return this.presentation.on;
  }

  /**
   * Show a scene. `opening` starts it afresh: at a place on its timeline, or playing once.
   * Without it, the place is kept.
   * @param {Scene} scene @param {Opening | null} opening
   * @param {boolean} completes it has all the frames of the draft that is showing
   */
  show(scene, opening, completes = false) {
    const { transport, stage, root, scene: old } = this;
    opening ??= this.#unseen?.[1] ?? null;
    this.#unseen = root.clientWidth ? null : [scene, opening];
    if (this.#unseen) return;
    // A refusal has one frame, and the place waits for the run that follows it.
    const waits = !!old && (!transport.last || scene.timeline.values.length === 1);
    if (scene.timeline.name !== transport.timeline.name && !waits) opening ??= { at: null };
    if (opening) stage.adjusted.clear();
    if (opening) this.presentation.loosen();
    if (!completes) stage.ink.clear();
    if (viewOf(scene) !== viewOf(old)) stage.enlarged = null;
    if (opening?.panel !== undefined && scene.panels[opening.panel]) stage.enlarged = opening.panel;
    this.scene = scene;
    transport.carryOver(scene.timeline);
    stage.frame = transport.frame;
    this.#showSceneWords(scene);
    this.#arrange(scene);
    this.parts.scrubber.max = transport.last;
    const { rest } = transport;
    if (!opening) this.#showFrame();
    else if (opening.at !== null) transport.openAt(opening.at);
    else if (scene.timeline.autoplay === false) transport.seek(rest);
    else if (!rest || opening.still || matchMedia("(prefers-reduced-motion: reduce)").matches)
      transport.seek(rest);
    else ((transport.frame = 0), transport.play(true));
    if (!completes) this.#shown++;
    Object.assign(root.dataset, { frames: transport.last + 1, scene: this.#shown });
  }

  /** The scene that shows, or that will once the player is in sight. */
  get latest() {
    return this.#unseen?.[0] ?? this.scene;
  }

  /** Lay out and draw again, after a change of size or theme, or when a control is let go. */
  refresh() {
    if (this.#unseen) return this.show(...this.#unseen);
    if (!this.scene || !this.root.clientWidth) return;
    this.transport.carryOver(this.scene.timeline);
    this.#showSceneWords(this.scene);
    this.#arrange(this.scene);
    this.#showFrame();
  }

  /** Show nothing until the next scene. */
  blank() {
    this.scene = this.#unseen = null;
    this.transport.release();
    delete this.root.dataset.scene;
  }

  /** @param {number | null} index the panel that fills the stage, or null for all of them */
  enlarge(index) {
    this.stage.enlarged = index;
    this.#showStageButtons();
  }

  /**
   * A passing message over the picture; an empty one removes it.
   * @param {string} text
   */
  announce(text) {
    patch(this.parts.status, { textContent: text, hidden: !text });
  }

  /** @param {string} text a message that goes by itself */
  flash(text) {
    this.announce(text);
    setTimeout(() => this.parts.status.textContent === text && this.announce(""), 1500);
  }

  /** Label the buttons, in the language now in use. */
  showWords() {
    for (const [name, words] of Object.entries(markupWords())) patch(this.parts[name], words);
    this.presentation.showWords();
  }

  destroy() {
    this.blank();
    this.#gone.abort();
    this.root.remove();
  }

  /** @param {Scene} scene */
  #arrange(scene) {
    const { root, stage, dark } = this;
    const stacked = root.clientWidth < PHONE && innerHeight > innerWidth;
    root.classList.toggle("stacked", stacked);
    const pointsOnly = this.tools.chosen === "point" || this.tools.chosen === "pen";
    stage.arrange(scene, { dark, stacked, live: !!this.send && !pointsOnly });
    this.#showStageButtons();
    if (root.style.colorScheme === (dark ? "dark" : "light")) return;
    for (const [role, color] of Object.entries(stage.look.colors))
      root.style.setProperty(`--${role}`, color);
    root.style.colorScheme = dark ? "dark" : "light";
  }

  /** Reset view, and a button in each panel's corner that enlarges it. */
  #showStageButtons() {
    const { stage, parts } = this;
    this.panelKeys.showSoon();
    patch(parts.unzoom, { hidden: !stage.views.some((view) => stage.adjusted.has(view.key)) });
    const enlarged = stage.enlarged !== null;
    const drawn = stage.views.filter(({ index }) => this.scene?.panels[index]?.marks.length);
    const views = enlarged ? stage.views : drawn.length > 1 ? drawn : [];
    const buttons = views.map(({ index }) => {
      const title = enlarged ? say("Show all panels") : say("Enlarge panel {k}", { k: index + 1 });
      const onclick = () => this.enlarge(enlarged ? null : index);
      return { textContent: enlarged ? "×" : "⤢", title, ariaLabel: title, onclick };
    });
    setButtons(this.#zooms, buttons);
    this.#zooms.classList.toggle("enlarged", enlarged);
    const height = parts.stage.clientHeight;
    views.forEach(({ cell }, k) => {
      const { style } = /** @type {HTMLElement} */ (this.#zooms.children[k]);
      Object.assign(style, { left: `${cell.x + cell.w}px`, top: `${cell.y - height}px` });
    });
  }

  /** @param {Scene} scene */
  #showSceneWords(scene) {
    this.root.classList.toggle("blank", !scene.panels.some((panel) => panel.marks.length));
    this.tools.show(scene, this.predicts);
    const makeRoom = () => this.words.makeRoom(scene, this.transport.frame, this.offers);
    makeRoom();
    this.presentation.fit(makeRoom);
  }

  #showFrame() {
    const { scene, stage, parts, root } = this;
    const { frame, playing, last } = this.transport;
    if (!scene) return;
    stage.frame = frame;
    stage.draw();
    const label = scene.timeline.labels[frame];
    patch(parts.scrubber, { value: `${frame}`, ariaValueText: label });
    patch(parts.label, { textContent: label });
    patch(parts.caption, { ariaLive: playing ? "off" : "polite" });
    patch(parts.caption, { textContent: scene.captions[frame] });
    this.words.showFrame(scene, frame, this.offers);
    patch(parts.play, { ariaLabel: playing ? say("Pause") : say("Play") });
    root.dataset.frame = `${frame}`;
    root.classList.toggle("playing", playing);
    root.classList.toggle("ended", frame === last);
    if (!playing || !frame) stage.canvas.ariaLabel = describeScene(scene, frame);
    this.panelKeys.showSoon();
    this.onFrame();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key = "", ctrlKey, metaKey, altKey } = event;
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const clicker = key.startsWith("Page") && (this.presenting || !this.send);
    if (!this.root.isConnected || ctrlKey || metaKey || altKey) return;
    if (!clicker && target instanceof Element && wantsKey(target, key)) return;
    if (isTurnedOff(key)) return;
    const { transport, stage, presentation } = this;
    const letter = key.toLowerCase();
    const panel = /^[1-9]$/.test(key) && this.scene?.panels[+key - 1] ? +key - 1 : null;
    if (presentation.isBlank) presentation.toggleBlank();
    else if (clicker) this.onClicker(key === "PageDown" ? 1 : -1);
    else if (key === " ") transport.toggle();
    else if (key === "ArrowRight") transport.seek(transport.frame + 1);
    else if (key === "ArrowLeft") transport.seek(transport.frame - 1);
    else if (letter === "f") presentation.turn(!presentation.on);
    else if ((letter === "b" || key === ".") && presentation.on) presentation.toggleBlank();
    else if (letter === "p" && presentation.on) this.tools.togglePen();
    else if (letter === "c" && presentation.on) this.parts.more.click();
    else if (panel !== null) this.enlarge(panel === stage.enlarged ? null : panel);
    else if ((key === "Escape" || key === "0") && stage.enlarged !== null) this.enlarge(null);
    else if (key === "Escape" && this.presenting) presentation.turn(false);
    else return;
    event.preventDefault();
  }
}

/**
 * Names a scene's page and tab.
 * @param {Scene | null} scene
 */
const viewOf = (scene) => `${scene?.link.match(/^[^?]*|\bview=[^&]*/g)}`;
