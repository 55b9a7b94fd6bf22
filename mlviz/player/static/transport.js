// @ts-check
// Time: which frame shows, and playing, stepping and scrubbing.

const SECONDS = 5; // a long run plays in this time at normal speed
const SLOWEST = 1.25; // frames a second, for a run of few frames

export class Transport {
  #frame = 0;
  playing = false;
  speed = 1;
  /** @type {Scene["timeline"]} */
  timeline = { name: "", values: [0], labels: [""], rest: null, setting: "" };
  /**
   * Where the user has put the timeline, in its own units; null while it plays or is at rest.
   * It outlasts a timeline that is too short to reach it.
   * @type {number | null}
   */
  place = null;
  /**
   * An open exercise keeps its answer out of sight: up to this place, or at rest, or null for free.
   * @type {number | "rest" | null}
   */
  limit = null;
  #toRest = false;
  #request = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get frame() {
    return this.limit === "rest" ? this.rest : Math.min(this.#frame, this.#furthest);
  }

  set frame(frame) {
    this.#frame = frame;
  }

  /** The last frame that may be shown. */
  get #furthest() {
    if (this.limit === null) return this.last;
    return this.limit === "rest" ? this.rest : this.frameOf(this.limit);
  }

  get last() {
    return this.timeline.values.length - 1;
  }

  /** Where the opening play stops. */
  get rest() {
    return this.timeline.rest ?? this.last;
  }

  get value() {
    return this.timeline.values[this.frame];
  }

  /** @param {number} value */
  frameOf(value) {
    const gaps = this.timeline.values.map((v) => Math.abs(v - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  /**
   * Change timeline and keep the place: the end stays the end, step 40 stays step 40.
   * @param {Scene["timeline"]} timeline
   */
  carryOver(timeline) {
    const place = this.playing ? this.value : this.place;
    this.timeline = timeline;
    this.frame = place === null ? this.rest : this.frameOf(place);
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = Math.max(0, Math.min(this.#furthest, frame));
    this.#stop();
    this.onChange();
  }

  /** @param {number} value */
  openAt(value) {
    this.seek(this.frameOf(value));
    if (!this.last) this.place = value;
  }

  /** Stop, and stay at this step in the next scene, even if it is the last of this one. */
  hold() {
    this.seek(this.frame);
    this.place = this.value;
  }

  /** Stop, and go to rest in the next scene. */
  release() {
    [this.playing, this.place] = [false, null];
  }

  #stop() {
    this.playing = false;
    this.place = this.frame === this.rest ? null : this.value;
  }

  /** @param {boolean} toRest whether to stop at the resting frame, and not the last */
  play(toRest = false) {
    if (this.frame >= this.#furthest) this.frame = 0;
    [this.playing, this.place, this.#toRest] = [true, null, toRest];
    let [then, owed] = [performance.now(), 0];
    const advance = (/** @type {number} */ now) => {
      if (!this.playing) return;
      const rate = this.speed * Math.max(SLOWEST, this.last ** 2 / (this.last + 30) / SECONDS);
      owed += (Math.max(0, Math.min(100, now - then)) / 1000) * rate;
      then = now;
      if (owed >= 1) {
        const end = Math.min(this.#toRest ? this.rest : this.last, this.#furthest);
        this.frame = Math.min(end, this.frame + Math.floor(owed));
        if (this.frame === end) this.#stop();
        owed %= 1;
        this.onChange();
      }
      this.#request = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(advance);
    this.onChange();
  }

  toggle() {
    if (this.playing) this.seek(this.frame);
    else this.play();
  }
}
