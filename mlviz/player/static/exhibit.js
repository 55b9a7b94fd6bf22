// @ts-check
// One scene on a slide: how a clicker moves it, and how it keeps the answer to a question.

import { asWritten, restOf } from "./slides.js";

const FEW_FRAMES = 30; // a clicker steps through this many, and plays more

export class Exhibit {
  /** Whether the answer is still kept back. */
  asking = false;
  /** Called when another frame shows. */
  onFrame = () => {};
  /** @type {Scene | undefined} the newest scene in full; the controls may have changed it */
  #whole;
  #askedAt = 0; // the frame on which the question was put
  #slidesOpened = 0;
  #changesToVeil = 0;
  #draw;
  #veiledScene;

  /**
   * @param {import("./player.js").Player} player
   * @param {() => Promise<Scene | null>} veiledScene the scene that the controls have brought
   */
  constructor(player, veiledScene = async () => null) {
    this.player = player;
    this.#draw = player.show.bind(player);
    this.#veiledScene = veiledScene;
    const onFrame = player.onFrame;
    player.onFrame = () => (onFrame(), this.onFrame());
    player.show = (scene, opening, completes) => {
      const isNew = scene !== player.latest;
      if (isNew) this.#whole = scene;
      if (!this.asking || !isNew) this.#draw(scene, opening, completes);
      else if (!completes) this.#askAgain();
    };
  }

  /** A scene that the controls bring under a question keeps the answer too, and waits at its start. */
  async #askAgain() {
    const slide = this.#slidesOpened;
    if (this.#changesToVeil++) return; // the request under way will be repeated
    for (let veiledUpTo = 0; veiledUpTo < this.#changesToVeil; ) {
      veiledUpTo = this.#changesToVeil;
      const scene = await this.#veiledScene();
      if (scene && this.asking && slide === this.#slidesOpened)
        this.#ask(scene, scene.timeline.values[0]);
    }
    this.#changesToVeil = 0;
  }

  /** @param {import("./slides.js").Column} column @param {boolean} asks */
  open(column, asks) {
    this.#slidesOpened += 1;
    this.#whole = asWritten(column, false);
    if (asks) this.#ask(asWritten(column, true), column.at);
    else this.#draw(this.#whole, { at: column.at });
    this.player.enlarge(column.panel);
  }

  close() {
    this.asking = false;
    this.player.blank();
  }

  /** @param {Scene} scene @param {number} at */
  #ask(scene, at) {
    this.asking = false; // the frames that show while it opens answer nothing
    this.#draw(scene, { at });
    this.#askedAt = this.player.transport.frame;
    this.asking = true;
  }

  /** Whether playing has come to the frame that answers the question. */
  get hasAnswered() {
    const { playing, frame, rest } = this.player.transport;
    return this.asking && !playing && frame >= rest && frame !== this.#askedAt;
  }

  /** Show the whole scene, at its resting frame or past it. */
  reveal() {
    if (!this.asking || !this.#whole) return;
    this.asking = false;
    const frame = Math.max(this.player.transport.frame, restOf(this.#whole));
    this.#draw(this.#whole, { at: this.#whole.timeline.values[frame] });
  }

  /** @param {number} by 1 for forward, −1 for back */
  canMove(by) {
    const { frame, rest, playing } = this.player.transport;
    return by > 0 ? frame < rest : frame > 0 || playing;
  }

  /** @param {number} by @param {boolean} oneFrame */
  move(by, oneFrame) {
    const { transport } = this.player;
    if (oneFrame || transport.rest < FEW_FRAMES) transport.seek(transport.frame + by);
    else if (by < 0) transport.seek(0);
    else if (transport.playing) transport.seek(transport.rest);
    else transport.play(true);
  }

  /** Play as far as the resting frame, which the slide's words are about. */
  play() {
    const { transport } = this.player;
    if (transport.frame >= transport.rest) transport.frame = 0;
    transport.play(transport.rest > 0);
  }

  pause() {
    this.player.transport.seek(this.player.transport.frame);
  }
}
