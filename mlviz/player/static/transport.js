// @ts-check
// Time: which frame shows, and playing, stepping and scrubbing.

const SECONDS = 5; // a long run plays in this time at normal speed
const SLOWEST = 1.25; // frames a second, for a run of few frames

export class Transport {
  frame = 0;
  playing = false;
  speed = 1;
  /** @type {Scene["timeline"]} */
  timeline = { name: "", values: [0], labels: [""], rest: null };
  #until = Infinity;
  #request = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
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
    const [value, resting] = [this.value, this.frame === this.rest];
    const atEnd = this.frame === this.last;
    this.timeline = timeline;
    this.frame = resting ? this.rest : atEnd ? this.last : this.frameOf(value);
  }

  /** @param {number} frame */
  seek(frame) {
    this.playing = false;
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.onChange();
  }

  /** @param {number} until */
  play(until = Infinity) {
    if (this.frame >= this.last) this.frame = 0;
    [this.playing, this.#until] = [true, until];
    let [then, owed] = [performance.now(), 0];
    const advance = (/** @type {number} */ now) => {
      if (!this.playing) return;
      const rate = this.speed * Math.max(SLOWEST, this.last ** 2 / (this.last + 30) / SECONDS);
      owed += (Math.max(0, Math.min(100, now - then)) / 1000) * rate;
      then = now;
      if (owed >= 1) {
        const end = Math.min(this.last, this.#until);
        this.frame = Math.min(end, this.frame + Math.floor(owed));
        this.playing = this.frame < end;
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
