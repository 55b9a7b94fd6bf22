// @ts-check
// Present: the picture on the whole screen, with the rest one press away.

import { patch } from "./markup.js";
import { say } from "./words.js";

const LEAST_SHARE = 0.76; // of the screen, which the picture takes
const LEAST_SHARE_OF_A_PHONE = 0.61;
const PHONE_HEIGHT = 500;
const TIGHTEST = 3; // player.css sets the words ever smaller, from 0 to this

export class Presentation {
  on = false;
  /** @type {(on: boolean) => void} */
  onChange = () => {};
  #tightness = 0;

  /** @param {import("./player.js").Player} player @param {AbortSignal} gone */
  constructor(player, gone) {
    this.player = player;
    const { parts } = player;
    parts.present.onclick = () => this.turn(!this.on);
    parts.more.onclick = () => this.showControls(!this.#hasControls);
    parts.pen.onclick = () => player.tools.togglePen();
    parts.curtain.onclick = () => this.toggleBlank();
    const follow = () => this.on && this.turn(!!document.fullscreenElement);
    document.addEventListener("fullscreenchange", follow, { signal: gone });
    addEventListener("resize", () => this.loosen(), { signal: gone });
  }

  /** @param {boolean} on */
  turn(on) {
    if (on === this.on) return;
    const { root, parts, tools } = this.player;
    this.on = on;
    root.classList.toggle("presenting", on);
    parts.curtain.hidden = true;
    this.showControls(false);
    tools.present(on);
    this.onChange(on);
    this.showWords();
    this.player.refresh();
    root.focus({ preventScroll: true });
    // Where full screen is refused, as in some frames and on phones, the class fills the window.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  get #hasControls() {
    return this.player.root.classList.contains("with-controls");
  }

  /**
   * Show the tabs, the examples and all the main controls, or put them away.
   * @param {boolean} shown
   */
  showControls(shown) {
    this.player.root.classList.toggle("with-controls", shown);
    this.player.parts.more.ariaExpanded = `${shown}`;
    this.loosen();
  }

  get isBlank() {
    return !this.player.parts.curtain.hidden;
  }

  toggleBlank() {
    const { parts, transport } = this.player;
    parts.curtain.hidden = this.isBlank;
    if (transport.playing) transport.toggle();
  }

  showWords() {
    patch(this.player.parts.present, { textContent: this.on ? say("Leave") : say("Present") });
  }

  /** Give the words their full size again, until `fit` finds that the picture needs the room. */
  loosen() {
    this.#tighten(0);
  }

  /**
   * Set the words smaller until the picture has its share of the screen.
   * @param {() => void} layOutWords
   */
  fit(layOutWords) {
    const { root, parts } = this.player;
    if (!this.on || this.#hasControls || innerHeight > innerWidth) return;
    const share = root.clientHeight < PHONE_HEIGHT ? LEAST_SHARE_OF_A_PHONE : LEAST_SHARE;
    const wanted = share * root.clientWidth * root.clientHeight;
    const isCramped = () => parts.stage.clientWidth * parts.stage.clientHeight < wanted;
    while (this.#tightness < TIGHTEST && isCramped()) {
      this.#tighten(this.#tightness + 1);
      layOutWords();
    }
  }

  /** @param {number} tightness */
  #tighten(tightness) {
    if (tightness === this.#tightness) return;
    this.#tightness = tightness;
    this.player.root.dataset.tightness = `${tightness}`;
  }
}
