// @ts-check
// The speaker's own window: the notes, the next slide and a clock.

import { addMathsFont } from "./fitting.js";
import { dom } from "./markup.js";
import { still } from "./slides.js";
import { say } from "./words.js";

/** @param {number} ms */
const elapsed = (ms) =>
  `${Math.floor(ms / 6e4)}:${`${Math.floor(ms / 1e3) % 60}`.padStart(2, "0")}`;

export class Presenter {
  /** @type {Window | null} */
  #window = null;
  #parts = {
    notes: dom("div", { className: "notes prose" }),
    next: dom("aside", {}),
    count: dom("b", {}),
  };

  /**
   * @param {import("./slides.js").Slide[]} slides
   * @param {(event: KeyboardEvent) => void} onKey so that the deck can be driven from here
   */
  constructor(slides, onKey) {
    this.slides = slides;
    this.onKey = onKey;
    addEventListener("pagehide", () => this.#window?.close());
  }

  /** @param {number} index */
  open(index) {
    if (this.#window && !this.#window.closed) return this.#window.focus();
    const opened = (this.#window = window.open("", "", "popup,width=1000,height=640"));
    if (!opened) return;
    const { head, body } = opened.document;
    const { notes, next, count } = this.#parts;
    const [clock, began] = [dom("span", { role: "timer" }), Date.now()];
    const tick = () => {
      const time = new Date().toLocaleTimeString([], { timeStyle: "short" });
      clock.textContent = `${elapsed(Date.now() - began)} · ${time}`;
    };
    opened.document.title = say("Speaker notes");
    head.append(...[...document.querySelectorAll("style")].map((style) => style.cloneNode(true)));
    addMathsFont(opened);
    const bar = dom("footer", {});
    bar.append(count, clock);
    body.className = "presenter";
    body.replaceChildren(notes, next, bar);
    opened.addEventListener("keydown", this.onKey);
    opened.setInterval(tick, 1000);
    tick();
    this.show(index);
  }

  /** @param {number} index */
  show(index) {
    if (!this.#window || this.#window.closed) return;
    const { notes, next, count } = this.#parts;
    const { heading, notes: texts } = this.slides[index];
    const following = this.slides[index + 1];
    notes.innerHTML = heading + texts.join("");
    next.replaceChildren(dom("b", { textContent: following ? say("Next") : say("The end") }));
    if (following) next.append(still(following, 900));
    count.textContent = `${index + 1} / ${this.slides.length}`;
  }
}
