// @ts-check
// The parts of a slide, and slides away from the player: in the overview, and in print.

import { fit } from "./fitting.js";
import { dom } from "./markup.js";
import { snapshots } from "./snapshot.js";
import { Stage } from "./stage.js";

/**
 * The texts are HTML that Python made from Markdown, and cleaned. A column with no scene has only
 * `words`, `after` and `width`. `heading` and `caption` of a column are plain text.
 * @typedef {{words: string, after: string, width: number | null, scene: string, decoded: Scene,
 *   saved?: boolean, own_table?: boolean, veiled: string | null, unanswered: Scene, at: number, panel: number | null, heading: string | null, caption: string | null,
 *   reply?: Reply, number?: number, holds?: string}} Column
 * @typedef {{heading: string, words: string, after: string, asks: boolean, notes: string[],
 *   columns: Column[]}} Slide
 */

const OFF_SCREEN = "position:fixed;left:-9999px;top:0;height:580px;visibility:hidden;display:block";
const PICTURE_WIDTH = 1050;

/** @param {Slide} slide */
export const scenesOf = (slide) => slide.columns.filter((column) => column.scene);

/** @param {Scene} scene */
export const restOf = ({ timeline }) => timeline.rest ?? timeline.values.length - 1;

/**
 * A column's scene with its author's own heading and caption. A caption may be the answer.
 * @param {Column} column @param {boolean} asking @returns {Scene}
 */
export function asWritten(column, asking) {
  const { heading, caption } = column;
  const scene = asking ? column.unanswered : column.decoded;
  const own = asking ? "" : caption;
  return {
    ...scene,
    lead: heading ?? scene.lead,
    leads: heading === null ? scene.leads : [],
    captions: caption === null ? scene.captions : scene.captions.map(() => `${own}`),
  };
}

/** @param {Slide} slide */
export function wordsOf({ heading, words, after }) {
  const { childNodes } = dom("div", { innerHTML: heading + words });
  return [...childNodes, dom("div", { className: "after", innerHTML: after })];
}

/** @param {Column} column @param {Slide} slide @param {HTMLElement} [picture] */
export function columnOf({ words, after, width }, slide, picture) {
  const column = dom("div", { className: "column" });
  column.style.flexGrow = `${width ?? 100 / slide.columns.length}`;
  if (words) column.append(dom("div", { className: "prose", innerHTML: words }));
  if (picture) column.append(dom("div", { className: "picture" }, picture));
  if (after) column.append(dom("div", { className: "prose after", innerHTML: after }));
  return column;
}

/**
 * A column's scene as a picture, at the frame that its words are about.
 * @param {Column} column @param {boolean} unanswered
 * @param {number} share of the slide's width @param {number} width of the slide, in pixels
 */
function pictureOf(column, unanswered, share, width) {
  const scene = asWritten(column, unanswered);
  const room = document.body.appendChild(dom("div"));
  room.style.cssText = `${OFF_SCREEN};width:${PICTURE_WIDTH * Math.max(0.6, share)}px`;
  const stage = new Stage(room.appendChild(dom("div")), () => {});
  stage.element.style.minHeight = "100%";
  stage.enlarged = column.panel;
  stage.arrange(scene, { dark: false, stacked: false, live: false });
  const picture = snapshots(stage, scene, [unanswered ? 0 : restOf(scene)], width)(0);
  room.remove();
  return picture;
}

/**
 * A slide as it ends or, with `unanswered`, as a question opens.
 * @param {Slide} slide @param {number} width of its picture, in pixels
 */
export function still(slide, width, unanswered = false) {
  const asking = unanswered && slide.asks;
  const columns = slide.columns.map((column) => {
    if (!column.scene) return columnOf(column, slide);
    const picture = pictureOf(column, asking, 1 / slide.columns.length, width);
    const heading = column.heading ? dom("b", { textContent: column.heading }).outerHTML : "";
    return columnOf({ ...column, words: column.words + heading }, slide, picture);
  });
  const words = dom("div", { className: "prose" }, ...wordsOf(slide));
  const sheet = dom("section", { className: "still" }, words, dom("main", {}, ...columns));
  sheet.classList.toggle("words-only", !columns.length);
  if (asking) sheet.querySelectorAll(".after").forEach((answer) => answer.remove());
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
