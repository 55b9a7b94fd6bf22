// @ts-check
// A lecture's deck: one slide at a time, under a clicker or the keys. See lecture/decks.py.

import { Exhibit } from "./exhibit.js";
import { addMathsFont } from "./fitting.js";
import { dom, wantsKey } from "./markup.js";
import { contents, sceneFrom } from "./page.js";
import { Presenter } from "./presenter.js";
import { isTurnedOff } from "./shortcuts.js";
import { Sheet, toggleFullScreen } from "./sheet.js";
import { printAsHandout, scenesOf, showOverview } from "./slides.js";
import { keepDone, showTicks } from "./ticking.js";
import { say } from "./words.js";

const LOCAL_APP = "http://localhost:8501/";

/**
 * `player` shows the scene of a slide that has one, and `onScene` is told before it does.
 * Where controls can change that scene, `veiledScene` fetches it as a question shows it.
 * @param {{player: import("./player.js").Player, buttons?: HTMLElement[],
 *   onScene?: (column: import("./slides.js").Column) => void,
 *   veiledScene?: () => Promise<Scene | null>}} equipment
 */
export async function showDeck({ player, buttons = [], onScene, veiledScene }) {
  /** @type {import("./slides.js").Slide[]} */
  const slides = contents.slides;
  const sheet = new Sheet(new Exhibit(player, veiledScene));
  const presenter = new Presenter(slides, onKey);
  const counter = dom("button", { onclick: overview, title: say("All slides (O)") });
  const liveLink = dom("a", { target: "_blank", textContent: say("Open the live page") });
  let index = 0;

  /** @param {number} wanted */
  function show(wanted) {
    index = Math.max(0, Math.min(slides.length - 1, wanted));
    const scenes = scenesOf(slides[index]);
    if (scenes.length === 1) onScene?.(scenes[0]);
    sheet.show(slides[index]);
    scrollTo(0, 0);
    if (contents.done && index === slides.length - 1) finish(sheet.element);
    counter.textContent = `${index + 1} / ${slides.length}`;
    followScene();
    if (location.hash !== `#${index + 1}` && location.protocol !== "about:")
      location.replace(`#${index + 1}`);
    presenter.show(index);
  }

  /** Point the link to the live page at what the first scene shows now. */
  function followScene() {
    const shown = sheet.exhibits[0]?.player;
    liveLink.hidden = !shown || !contents.app || !hasLivePage(scenesOf(slides[index])[0]);
    if (shown?.latest && contents.app) liveLink.href = liveAddress(shown, shown.latest);
  }

  /** @param {number} by */
  function turn(by) {
    if (slides[index + by]) show(index + by);
  }

  /**
   * Through the slide, then on to the next.
   * @param {number} by @param {boolean} oneFrame
   */
  function advance(by, oneFrame = false) {
    if (!sheet.advance(by, oneFrame)) turn(by);
  }

  /** With no keys, as on a phone, this button alone must lead through pauses and answers. */
  function next() {
    if (!sheet.playOrShowMore()) turn(1);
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
    if (isTurnedOff(key)) return;
    const action = {
      " ": () => sheet.toggle() || turn(1),
      Enter: () => advance(1),
      PageDown: () => advance(1),
      ArrowDown: () => advance(1),
      ArrowRight: () => advance(1, true),
      PageUp: () => advance(-1),
      ArrowUp: () => advance(-1),
      ArrowLeft: () => advance(-1, true),
      Home: () => show(0),
      End: () => show(slides.length),
      f: toggleFullScreen,
      o: overview,
      s: () => presenter.open(index),
    }[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const notesButton = dom("button", {
    className: "for-the-speaker",
    textContent: say("Speaker notes"),
    onclick: () => presenter.open(index),
    hidden: !slides.some(({ notes }) => notes.length),
  });
  const menu = dom(
    "nav",
    {},
    ...buttons,
    liveLink,
    notesButton,
    dom("button", { textContent: say("Previous"), onclick: () => turn(-1) }),
    counter,
    dom("button", { textContent: say("Next"), onclick: next }),
  );
  document.body.append(sheet.element, menu);
  // A button that kept the focus after a click would take the next Space for itself.
  document.body.onmousedown = (event) => {
    if (/** @type {Element} */ (event.target).closest("button")) event.preventDefault();
  };
  sheet.onFrame = followScene;
  liveLink.onpointerenter = liveLink.onfocus = followScene; // a panel may have been enlarged

  await addMathsFont(window);
  await Promise.all(
    slides.flatMap(scenesOf).map(async (column) => {
      column.decoded = await sceneFrom(column.scene);
      if (column.veiled) column.unanswered = await sceneFrom(column.veiled);
    }),
  );
  const addressed = () => (parseInt(location.hash.slice(1)) || 1) - 1;
  addEventListener("keydown", onKey, true);
  addEventListener("hashchange", () => addressed() !== index && show(addressed()));
  addEventListener("resize", () => sheet.fit());
  show(addressed());
  printAsHandout(slides);
}

/**
 * A scene saved from Python has no live page. Nor has one of the lecturer's table, on a site.
 * @param {import("./slides.js").Column} column
 */
function hasLivePage(column) {
  if (column.saved) return false;
  return !(contents.on_site && column.own_table);
}

/**
 * The address of a scene's live page, with the step, the panel and the language in sight.
 * @param {import("./player.js").Player} player @param {Scene} scene
 */
function liveAddress({ transport, stage }, scene) {
  const [, path, query = "", fragment = ""] = scene.link.match(/^([^?#]*)\??([^#]*)(.*)$/s) ?? [];
  const pairs = query.split("&").filter((pair) => pair && !/^(step=|lang=$)/.test(pair));
  if (!pairs.some((pair) => pair.startsWith("lang=")))
    pairs.push(`lang=${document.documentElement.lang}`);
  if (stage.enlarged !== null) pairs.push(`panel=${stage.enlarged + 1}`);
  pairs.push(`step=${encodeURIComponent(transport.value)}`);
  return `${appAddress()}${path}?${pairs.join("&")}${fragment}`;
}

/**
 * Tick the lecture. A deck that was saved to disk leads on to where it came from.
 * @param {HTMLElement} lastSlide
 */
function finish(lastSlide) {
  keepDone(contents.done);
  showTicks();
  if (/^https?:$/.test(location.protocol) || !contents.from) return;
  for (const link of lastSlide.querySelectorAll("a[data-done]"))
    link.setAttribute("href", new URL(link.getAttribute("href") ?? "", contents.from).href);
}

/** A deck that was saved to disk no longer has the app beside it, and names where it came from. */
function appAddress() {
  const isServed = /^https?:$/.test(location.protocol);
  const address = new URL(contents.app, isServed ? location.href : (contents.from ?? LOCAL_APP));
  return /^https?:$/.test(address.protocol) ? address.href.replace(/\/?$/, "/") : LOCAL_APP;
}
