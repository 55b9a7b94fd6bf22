// @ts-check
// A deck's slides away from the player: small in the overview, and one to a page in print.

import { dom } from "./markup.js";
import { snapshots } from "./snapshot.js";
import { Stage } from "./stage.js";
import { veiled } from "./veil.js";

/**
 * `heading`, `words` and `after` are HTML that Python made from Markdown, with raw markup escaped.
 * @typedef {{heading: string, words: string, after: string, notes: string[], scene?: string,
 *   at?: number | null, panel?: number | null, decoded?: Scene, reply?: Reply, number?: number,
 *   holds?: string}} Slide
 */

const PICTURE = "position:fixed;left:-9999px;top:0;width:1050px;height:580px;visibility:hidden";

/** @param {Slide} slide */
export const asks = (slide) => !!slide.scene && slide.words.includes("<blockquote>");

/** @param {Scene} scene */
export const restOf = ({ timeline }) => timeline.rest ?? timeline.values.length - 1;

/**
 * A slide as it ends or, with `unanswered`, as a question opens.
 * @param {Slide} slide @param {number} width of its picture, in pixels
 */
export function still(slide, width, unanswered = false) {
  const hidden = unanswered && asks(slide);
  const words = slide.heading + slide.words + (hidden ? "" : slide.after);
  const sheet = dom("section", { className: "still" });
  sheet.append(dom("div", { className: "prose", innerHTML: words }));
  sheet.classList.toggle("words-only", !slide.decoded);
  if (!slide.decoded) return sheet;
  const scene = hidden ? veiled(slide.decoded) : slide.decoded;
  const room = document.body.appendChild(dom("div", {}));
  room.style.cssText = `${PICTURE};display:block`;
  const stage = new Stage(room.appendChild(dom("div", {})), () => {});
  stage.element.style.minHeight = "100%";
  stage.enlarged = slide.panel ?? null;
  stage.arrange(scene, { dark: false, stacked: false, live: false });
  sheet.append(snapshots(stage, scene, [hidden ? 0 : restOf(scene)], width)(0));
  room.remove();
  return sheet;
}

/**
 * Every slide at once; choosing one goes to it.
 * @param {Slide[]} slides @param {number} current @param {(index: number) => void} go
 */
export function showOverview(slides, current, go) {
  const overview = document.body.appendChild(dom("dialog", { className: "overview" }));
  overview.onclose = () => overview.remove();
  overview.append(
    ...slides.map((slide, index) => {
      const onclick = () => (overview.close(), go(index));
      const card = dom("button", { onclick, autofocus: index === current });
      card.dataset.number = `${index + 1}`;
      card.append(still(slide, 560, true));
      return card;
    }),
  );
  overview.showModal();
}

/**
 * While the page is printed, it holds a sheet for each slide.
 * @param {Slide[]} slides
 */
export function printAsHandout(slides) {
  const handout = dom("div", { className: "handout" });
  const printing = matchMedia("print");
  const fitAll = () => [...handout.children].forEach((s) => fit(/** @type {HTMLElement} */ (s)));
  // While Chromium waits for figures, it leaves print media for a moment, and counts the pages.
  let underWay = false;
  const fill = () => {
    if (handout.isConnected) return;
    handout.replaceChildren(...slides.map((slide) => still(slide, 1800)));
    document.body.append(handout);
    fitAll();
  };
  const follow = () => (underWay || printing.matches ? fill() : handout.remove());
  handout.addEventListener("load", fitAll, true);
  addEventListener("beforeprint", () => ((underWay = true), follow()));
  addEventListener("afterprint", () => ((underWay = false), follow()));
  printing.onchange = follow;
  follow();
}

/**
 * A formula cannot wrap, so one that is too wide gets smaller type.
 * @param {HTMLElement} formula
 */
function narrow(formula) {
  const share = (formula.parentElement?.clientWidth ?? 0) / formula.scrollWidth;
  if (share < 1) formula.style.fontSize = `${Math.max(0.5, 0.96 * share)}em`;
}

/**
 * Many words go beside the picture, or in two columns, and shrink until they fit.
 * @param {HTMLElement} sheet @param {HTMLElement} words
 */
export function fit(sheet, words = /** @type {HTMLElement} */ (sheet.firstElementChild)) {
  const { classList, clientWidth: width, clientHeight: height } = sheet;
  classList.remove("beside", "columns");
  words.style.removeProperty("--shrink");
  const formulas = /** @type {HTMLElement[]} */ ([...words.querySelectorAll("[display=block]")]);
  for (const formula of formulas) formula.style.fontSize = "";
  if (width <= height) return formulas.forEach(narrow); // an upright phone scrolls
  const alone = classList.contains("words-only");
  classList.toggle("beside", !alone && words.scrollHeight > 0.3 * height);
  classList.toggle("columns", alone && words.scrollHeight > 2 * height);
  formulas.forEach(narrow);
  const least = classList.contains("still") ? 0.15 : 0.5; // paper cannot scroll
  const spills = () =>
    words.scrollHeight > words.clientHeight + 1 || words.scrollWidth > words.clientWidth + 1;
  for (let size = 0.95; size > least && spills(); size -= 0.05)
    words.style.setProperty("--shrink", `${size}`);
}
