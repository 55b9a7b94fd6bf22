// @ts-check
// A lecture's deck: one slide at a time, under a clicker or the keys. See lecture/decks.py.

import { dom, wantsKey } from "./markup.js";
import { contents, sceneFrom } from "./page.js";
import { Presenter } from "./presenter.js";
import { asks, fit, printAsHandout, showOverview } from "./slides.js";
import { veiled } from "./veil.js";
import { say } from "./words.js";

const FEW_FRAMES = 30; // a clicker steps through this many, and plays more
const LOCAL_APP = "http://localhost:8501/";

/**
 * @typedef {import("./slides.js").Slide} Slide
 * @typedef {{player: import("./player.js").Player, buttons?: HTMLElement[],
 *   onSlide?: (slide: Slide) => void}} Equipment
 */

/** @param {(parent: HTMLElement) => Equipment} equip puts a player in its place */
export function showDeck(equip) {
  /** @type {Slide[]} */
  const slides = contents.slides;
  const sheet = document.body.appendChild(dom("div", { className: "sheet" }));
  const words = sheet.appendChild(dom("header", { className: "prose" }));
  const { player, buttons = [], onSlide } = equip(sheet.appendChild(dom("main", {})));
  const { transport } = player;
  const counter = dom("button", { onclick: overview, title: say("All slides (O)") });
  const liveLink = dom("a", { target: "_blank", textContent: say("Open the live page") });
  const presenter = new Presenter(slides, onKey);
  let index = 0;
  let asking = false;
  let askedAt = 0; // the frame on which the question was put
  /** @type {Scene | undefined} the newest scene in full; the controls may have changed it */
  let whole;
  const [draw, onFrame] = [player.show.bind(player), player.onFrame];

  /** @param {number} wanted */
  function show(wanted) {
    index = Math.max(0, Math.min(slides.length - 1, wanted));
    const slide = slides[index];
    const { decoded: scene, at = null } = slide;
    asking = false;
    player.blank();
    onSlide?.(slide);
    words.innerHTML = slide.heading + slide.words;
    const after = words.appendChild(dom("div", { className: "after", innerHTML: slide.after }));
    sheet.classList.toggle("words-only", !scene);
    sheet.classList.toggle("asking", asks(slide));
    after.inert = asks(slide);
    fit(sheet, words);
    // A scene waits at its start, while the room thinks about the question.
    whole = scene;
    if (scene) draw(asks(slide) ? veiled(scene) : scene, { at: at ?? scene.timeline.values[0] });
    player.enlarge(slide.panel ?? null);
    [asking, askedAt] = [asks(slide), transport.frame];
    counter.textContent = `${index + 1} / ${slides.length}`;
    liveLink.hidden = !scene || !contents.app;
    if (scene && contents.app) liveLink.href = `${appAddress()}${scene.link}`;
    if (location.hash !== `#${index + 1}` && location.protocol !== "about:")
      location.replace(`#${index + 1}`);
    presenter.show(index);
  }

  /** A deck that was saved from the app no longer has the app beside it. */
  function appAddress() {
    const address = new URL(
      contents.app,
      location.protocol === "file:" ? LOCAL_APP : location.href,
    );
    return /^https?:$/.test(address.protocol) ? address.href.replace(/\/?$/, "/") : LOCAL_APP;
  }

  function reveal() {
    asking = false;
    sheet.classList.remove("asking");
    /** @type {HTMLElement} */ (words.lastElementChild).inert = false;
    draw(/** @type {Scene} */ (whole), { at: transport.value });
  }

  /** The answer to a question that opened at its resting frame, or past it. */
  function revealAtRest() {
    asking = false;
    transport.seek(transport.rest);
    reveal();
  }

  /** Play or pause. A scene ends on its resting frame, which its words are about. */
  function toggle() {
    if (transport.playing) return transport.seek(transport.frame);
    if (asking && transport.frame >= transport.rest) return revealAtRest();
    if (transport.frame >= transport.rest) transport.frame = 0;
    transport.play(transport.rest > 0);
  }

  /**
   * Through the scene, then on to the next slide.
   * @param {number} by @param {boolean} oneFrame
   */
  function advance(by, oneFrame = false) {
    const { frame, rest, playing } = transport;
    const atEnd = !slides[index].scene || (by > 0 ? frame >= rest : frame === 0 && !playing);
    if (atEnd && asking && by > 0) revealAtRest();
    else if (atEnd) slides[index + by] && show(index + by);
    else if (oneFrame || rest < FEW_FRAMES) transport.seek(frame + by);
    else if (by < 0 || playing) transport.seek(by < 0 ? 0 : rest);
    else transport.play(true);
  }

  function overview() {
    showOverview(slides, index, show);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    const open = document.querySelector("dialog");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (open) {
      event.stopPropagation();
      if (key === "o") open.close();
      return;
    }
    const focused = /** @type {Element} */ (target);
    const pressed = key === "Enter" && focused.matches("button, a, summary");
    if (pressed || (!key.startsWith("Page") && wantsKey(focused, key))) return;
    const action = {
      " ": () => (slides[index].scene ? toggle() : advance(1)),
      Enter: () => advance(1),
      PageDown: () => advance(1),
      ArrowDown: () => advance(1),
      ArrowRight: () => advance(1, true),
      PageUp: () => advance(-1),
      ArrowUp: () => advance(-1),
      ArrowLeft: () => advance(-1, true),
      Home: () => show(0),
      End: () => show(slides.length),
      o: overview,
      s: () => presenter.open(index),
    }[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const menu = document.body.appendChild(dom("nav", {}));
  menu.append(
    liveLink,
    dom("button", { textContent: say("Speaker notes"), onclick: () => presenter.open(index) }),
    dom("button", { textContent: say("Previous"), onclick: () => show(index - 1) }),
    counter,
    dom("button", { textContent: say("Next"), onclick: () => show(index + 1) }),
  );
  menu.children[1].toggleAttribute("hidden", !slides.some(({ notes }) => notes.length));
  menu.prepend(...buttons);
  // A button that kept the focus after a click would take the next Space for itself.
  document.body.onmousedown = (event) => {
    if (/** @type {Element} */ (event.target).closest("button")) event.preventDefault();
  };
  transport.toggle = toggle;
  player.onFrame = () => {
    onFrame();
    const { playing, frame, rest } = transport;
    if (asking && !playing && frame >= rest && frame !== askedAt) reveal();
  };
  // A scene that the controls bring under a question keeps the answer too, and waits at its start.
  player.show = (scene, opening) => {
    if (scene !== player.latest) whole = scene;
    if (!asking) return draw(scene, opening);
    asking = false;
    draw(veiled(scene), { at: scene.timeline.values[0] });
    [asking, askedAt] = [true, transport.frame];
  };
  // An iPhone has no full screen for a page, and a frame may be denied it.
  player.present = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.().catch(() => {});
  };

  const addressed = () => (parseInt(location.hash.slice(1)) || 1) - 1;
  Promise.all(
    slides.map(async (slide) => slide.scene && (slide.decoded = await sceneFrom(slide.scene))),
  ).then(() => {
    addEventListener("keydown", onKey, true);
    addEventListener("hashchange", () => addressed() !== index && show(addressed()));
    addEventListener("resize", () => fit(sheet, words));
    words.addEventListener("load", () => fit(sheet, words), true);
    show(addressed());
    printAsHandout(slides);
  });
}
