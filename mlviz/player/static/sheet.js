// @ts-check
// The slide that the hall sees: its words, its scenes, its pauses and its answer.

import { Exhibit } from "./exhibit.js";
import { fit } from "./fitting.js";
import { dom } from "./markup.js";
import { offlinePlayer } from "./page.js";
import { columnOf, scenesOf, wordsOf } from "./slides.js";

/** An iPhone has no full screen for a page, and a frame may be denied it. */
export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.().catch(() => {});
}

export class Sheet {
  element = dom("div", { className: "sheet" });
  /** @type {Exhibit[]} the scenes of this slide */
  exhibits = [];
  /** Called when a scene shows another frame. */
  onFrame = () => {};
  #words = dom("header", { className: "prose" });
  #picture = dom("main");
  /** @type {Exhibit[]} kept from slide to slide, for scenes that stand side by side */
  #spares = [];
  #main;

  /** @param {Exhibit} main for a slide with one scene */
  constructor(main) {
    this.#main = this.#adopt(main);
    this.element.append(this.#words, this.#picture);
    this.element.addEventListener("load", () => this.fit(), true);
  }

  /** @param {import("./slides.js").Slide} slide */
  show(slide) {
    this.exhibits.forEach((exhibit) => exhibit.close());
    const scenes = scenesOf(slide);
    // The main player may have controls, which a scene from a file has nothing to do with.
    const takesMain = scenes.length === 1 && !scenes[0].saved;
    this.exhibits = takesMain ? [this.#main] : scenes.map((_, k) => this.#spare(k));
    this.#words.replaceChildren(...wordsOf(slide));
    const columns = slide.columns.map((column) =>
      columnOf(column, slide, this.exhibits[scenes.indexOf(column)]?.player.root),
    );
    this.#picture.replaceChildren(...columns);
    this.element.classList.toggle("words-only", !scenes.length);
    this.element.classList.toggle("asking", slide.asks && (!!scenes.length || !!slide.after));
    this.#hideWhatWaits();
    this.fit();
    this.exhibits.forEach((exhibit, k) => exhibit.open(scenes[k], slide.asks));
  }

  fit() {
    fit(this.element);
  }

  get #asking() {
    return this.element.classList.contains("asking");
  }

  /** The next pause, if it comes before the scenes and the answer. */
  get #earlyPause() {
    return this.element.querySelector(".pause:not(.after *)");
  }

  /**
   * Go on, or back, within the slide. Returns false at its end.
   * @param {number} by @param {boolean} oneFrame
   */
  advance(by, oneFrame) {
    const moving = this.exhibits.filter((exhibit) => exhibit.canMove(by));
    if (by > 0 && (this.#earlyPause || !moving.length)) return this.showMore();
    moving.forEach((exhibit) => exhibit.move(by, oneFrame));
    return moving.length > 0;
  }

  /** Show the next thing that waits: words after a pause, or the answer. False if there is none. */
  showMore() {
    const pause = this.#asking ? this.#earlyPause : this.element.querySelector(".pause");
    if (pause) {
      pause.remove();
      this.#hideWhatWaits();
    } else if (this.#asking) this.#reveal();
    else return false;
    return true;
  }

  /** As `showMore`, but a question's scenes first play towards their answer. */
  playOrShowMore() {
    const isPlaying = this.exhibits.some(({ player }) => player.transport.playing);
    return this.#asking && !isPlaying ? this.toggle() : this.showMore();
  }

  /** Play or pause the scenes. Returns false if the slide has nothing more to show. */
  toggle() {
    const { exhibits } = this;
    const atEnd = !exhibits.some((exhibit) => exhibit.canMove(1));
    if (exhibits.some(({ player }) => player.transport.playing))
      exhibits.forEach((exhibit) => exhibit.pause());
    else if (this.#earlyPause || !exhibits.length || (this.#asking && atEnd))
      return this.showMore();
    else exhibits.forEach((exhibit) => (atEnd || exhibit.canMove(1)) && exhibit.play());
    return true;
  }

  #reveal() {
    this.element.classList.remove("asking");
    this.exhibits.forEach((exhibit) => exhibit.reveal());
  }

  /** All that follows the first pause keeps its room, unseen. */
  #hideWhatWaits() {
    for (const shown of this.element.querySelectorAll(".waiting"))
      shown.classList.remove("waiting");
    let place = this.element.querySelector(".pause");
    for (; place && place !== this.element; place = place.parentElement) {
      for (let next = place.nextElementSibling; next; next = next.nextElementSibling)
        next.classList.add("waiting");
      if (place.matches(".after")) break; // the picture comes before these words
    }
  }

  /** @param {number} index */
  #spare(index) {
    return (this.#spares[index] ??= this.#adopt(new Exhibit(offlinePlayer(dom("div")))));
  }

  /** @param {Exhibit} exhibit */
  #adopt(exhibit) {
    const { player } = exhibit;
    player.transport.toggle = () => this.toggle();
    player.presentation.turn = toggleFullScreen;
    exhibit.onFrame = () => {
      const allAtRest = !this.exhibits.some((each) => each.canMove(1));
      if (allAtRest && exhibit.hasAnswered) this.#reveal();
      this.onFrame();
    };
    return exhibit;
  }
}
