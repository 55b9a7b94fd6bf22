// @ts-check
// The player: a stage, a transport and the buttons around them. It computes no model.

import { markAt, valueAt } from "./decode.js";
import { MARKUP, button, wantsKey } from "./markup.js";
import { CLASS_SHAPES, FONTS } from "./palette.js";
import { watchPointer } from "./pointer.js";
import { saveFile, snapshots } from "./snapshot.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const PHONE = 620; // narrower than this, panels are stacked
const PNG_WIDTH = 3200;
const GLYPHS = { circle: "●", triangle: "▲", square: "■", diamond: "◆", wedge: "▼", plus: "✚" };

export class Player {
  /** @type {Scene | null} */
  scene = null;
  dark = false;
  brush = 0;
  /** Called when the frame comes to rest. */
  onRest = () => {};
  /**
   * Page Up or Page Down; a deck replaces it.
   * @param {number} by
   */
  onClicker = (by) => this.transport.seek(this.transport.frame + by);
  #shown = 0;
  #work = Promise.resolve();
  #gone = new AbortController();

  /** @param {HTMLElement} parent @param {Send | null} send */
  constructor(parent, send) {
    this.send = send;
    const root = (this.root = parent.appendChild(document.createElement("div")));
    root.className = send ? "mlviz" : "mlviz offline";
    root.style.fontFamily = FONTS;
    root.dataset.testid = "mlviz-player";
    root.tabIndex = -1;
    root.innerHTML = MARKUP;
    /** @type {Record<string, any>} */
    const parts = (this.parts = {});
    for (const part of root.querySelectorAll("[data-part]"))
      parts[`${part.getAttribute("data-part")}`] = part;
    const stage = (this.stage = new Stage(parts.stage, () => (parts.unzoom.hidden = false)));
    const transport = (this.transport = new Transport(() => this.#showFrame()));
    watchPointer(stage, send, () => this.brush);

    parts.play.onclick = () => transport.toggle();
    parts.back.onclick = () => transport.seek(transport.frame - 1);
    parts.forward.onclick = () => transport.seek(transport.frame + 1);
    parts.scrubber.oninput = () => transport.seek(+parts.scrubber.value);
    parts.speed.onchange = () => (transport.speed = +parts.speed.value);
    parts.present.onclick = () => this.present(!this.presenting);
    parts.png.onclick = () => this.#savePicture();
    parts.menu.lastElementChild.onclick = () => (parts.menu.open = false);
    parts.unzoom.onclick = () => (stage.adjusted.clear(), this.refresh());
    const { signal } = this.#gone;
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener(
      "pointerdown",
      (event) => (parts.menu.open &&= parts.menu.contains(event.target)),
      { signal },
    );
    document.addEventListener(
      "fullscreenchange",
      () => this.presenting && this.present(!!document.fullscreenElement),
      { signal },
    );
    const sizes = new ResizeObserver(() => this.refresh());
    sizes.observe(parts.stage);
    signal.onabort = () => sizes.disconnect();
  }

  /** The name for a file made from this scene. */
  get name() {
    return this.scene?.link.split("?")[0] || "mlviz";
  }

  get presenting() {
    return this.root.classList.contains("presenting");
  }

  /**
   * Show a scene. `opening` starts it afresh: at a place on its timeline, or playing once.
   * Without it, the place is kept.
   * @param {Scene} scene @param {{at: number | null} | null} opening
   */
  show(scene, opening) {
    return this.#inTurn(async () => {
      const { transport } = this;
      if (scene.timeline.name !== transport.timeline.name) opening ??= { at: null };
      if (opening) this.stage.adjusted.clear();
      this.#showWords(scene);
      await this.#arrange(scene);
      this.scene = scene;
      transport.carryOver(scene.timeline);
      this.parts.scrubber.max = transport.last;
      const { rest } = transport;
      if (!opening) this.#showFrame();
      else if (opening.at !== null) transport.seek(transport.frameOf(opening.at));
      else if (!rest || matchMedia("(prefers-reduced-motion: reduce)").matches)
        transport.seek(rest);
      else ((transport.frame = 0), transport.play(rest));
      Object.assign(this.root.dataset, { frames: transport.last + 1, scene: ++this.#shown });
    });
  }

  /** Lay out and draw again, after a change of size or theme. */
  refresh() {
    return this.#inTurn(async () => {
      if (!this.scene) return;
      await this.#arrange(this.scene);
      this.stage.draw();
    });
  }

  /** @param {boolean} on */
  present(on) {
    if (on === this.presenting) return;
    this.root.classList.toggle("presenting", on);
    this.parts.present.textContent = on ? "Leave" : "Present";
    this.root.focus({ preventScroll: true });
    // Where full screen is refused, as in some frames and on phones, the class fills the window.
    if (on) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  /**
   * A passing message over the picture; an empty one removes it.
   * @param {string} text
   */
  say(text) {
    Object.assign(this.parts.status, { textContent: text, hidden: !text });
  }

  destroy() {
    this.transport.playing = false;
    this.scene = null;
    this.#gone.abort();
    this.root.remove();
  }

  /** @param {() => Promise<void>} job */
  #inTurn(job) {
    return (this.#work = this.#work.then(job).catch(reportError));
  }

  /** @param {Scene} scene */
  async #arrange(scene) {
    const { root, stage, dark } = this;
    const stacked = root.clientWidth < PHONE && innerHeight > innerWidth;
    root.classList.toggle("stacked", stacked);
    stage.arrange(scene, { dark, stacked, live: !!this.send });
    for (const [role, color] of Object.entries(stage.look.colors))
      root.style.setProperty(`--${role}`, color);
    root.style.colorScheme = dark ? "dark" : "light";
    this.parts.unzoom.hidden = !stage.views.some((view) => stage.adjusted.has(view.key));
  }

  /** @param {Scene} scene */
  #showWords({ lead, captions, timeline, notice, panels, classes }) {
    const { parts, send } = this;
    const longest = (/** @type {string[]} */ texts) =>
      texts.reduce((a, b) => (b.length > a.length ? b : a));
    parts.lead.textContent = lead;
    parts.longest.textContent = `${longest(captions)} ……`; // holds the caption's height steady
    parts.label.style.minWidth = `${0.9 * longest(timeline.labels).length}ch`;
    this.root.classList.toggle("blank", !panels.some((panel) => panel.marks.length));
    parts.notice.hidden = !notice;
    parts.notice.className = notice?.alert ? "alert" : "";
    const fixes =
      (send &&
        notice?.fixes.map(({ label }, index) =>
          button(label, () => send({ type: "fix", index })),
        )) ||
      [];
    parts.notice.replaceChildren(
      Object.assign(document.createElement("p"), { textContent: notice?.text }),
      ...fixes,
    );
    parts.tools.hidden = !send || !panels.some((panel) => panel.editable);
    if (`${classes}` !== parts.brushes.dataset.classes) this.#showBrushes(classes);
  }

  /** @param {string[]} classes */
  #showBrushes(classes) {
    const names = classes.length ? classes : ["Add"];
    const brushes = [...names, "Remove"].map((name, k) => {
      const brush = button(names.length > 2 && k < names.length ? "" : name, () => {
        this.brush = k < names.length ? k : -1;
        for (const other of brushes) other.ariaPressed = `${other === brush}`;
      });
      brush.title = brush.ariaLabel = k < classes.length ? `Add ${name}` : `${name} points`;
      if (k < classes.length) {
        brush.dataset.glyph = GLYPHS[/** @type {keyof GLYPHS} */ (CLASS_SHAPES[k])];
        brush.style.setProperty("--glyph", `var(--class${k})`);
      }
      return brush;
    });
    brushes[0].click();
    this.parts.brushes.dataset.classes = classes;
    this.parts.brushes.replaceChildren(...brushes);
  }

  #showFrame() {
    const {
      scene,
      stage,
      parts,
      transport: { frame, playing },
    } = this;
    if (!scene) return;
    stage.frame = frame;
    stage.draw();
    parts.scrubber.value = frame;
    parts.label.textContent = parts.scrubber.ariaValueText = scene.timeline.labels[frame];
    parts.caption.ariaLive = playing ? "off" : "polite";
    parts.caption.textContent = scene.captions[frame];
    parts.play.ariaLabel = playing ? "Pause" : "Play";
    this.root.dataset.frame = `${frame}`;
    this.root.classList.toggle("ended", frame === this.transport.last);
    if (playing && frame) return;
    stage.canvas.ariaLabel = describeScene(scene, frame);
    if (!playing) this.onRest();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    const target = /** @type {Element} */ (event.target);
    const clicker = key.startsWith("Page") && (this.presenting || !this.send);
    if (ctrlKey || metaKey || altKey || (!clicker && wantsKey(target, key))) return;
    const { transport } = this;
    if (clicker) this.onClicker(key === "PageDown" ? 1 : -1);
    else if (key === " ") transport.toggle();
    else if (key === "ArrowRight") transport.seek(transport.frame + 1);
    else if (key === "ArrowLeft") transport.seek(transport.frame - 1);
    else if (key.toLowerCase() === "f") this.present(!this.presenting);
    else if (key === "Escape" && this.presenting) this.present(false);
    else return;
    event.preventDefault();
  }

  async #savePicture() {
    if (!this.scene) return;
    for await (const canvas of snapshots(this.stage, this.scene, [this.transport.frame], PNG_WIDTH))
      canvas.toBlob((picture) => picture && saveFile(picture, `${this.name}.png`));
  }
}

/**
 * The picture in words, for a screen reader.
 * @param {Scene} scene @param {number} frame
 */
function describeScene(scene, frame) {
  const panels = scene.panels.map((panel) => {
    const axes = panel.axes
      ? [panel.z, panel.y, panel.x].map((axis) => axis?.label).filter(Boolean)
      : [];
    const marks = panel.marks.map((mark) => markAt(mark, frame)).filter((mark) => mark.shown);
    const words = marks.flatMap(
      (mark) =>
        mark.lines ?? mark.cells?.map((/** @type {string[]} */ row) => row.join(" ")) ?? mark.label,
    );
    return [
      valueAt(panel.title, frame),
      axes.join(" against "),
      words.filter(Boolean).join(", "),
      panel.note,
    ];
  });
  return [scene.title, scene.timeline.labels[frame], scene.captions[frame], ...panels.flat()]
    .filter(Boolean)
    .join(". ");
}
