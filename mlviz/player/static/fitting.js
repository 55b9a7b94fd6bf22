// @ts-check
// Making a slide's words and formulas fit their room.

import { bytesOf } from "./base64.js";
import { dom } from "./markup.js";
import { contents } from "./page.js";

const SMALLEST_UNBROKEN = 0.8; // a formula that would need smaller type is broken into lines
const BREAKS_AFTER = /^[=+−<>≤≥≈≔,⇒→]$/;

/**
 * Give a window the deck's own font for formulas, if it has any.
 * @param {Window} target
 */
export async function addMathsFont(target) {
  if (!contents.font) return;
  const { FontFace, document } = /** @type {any} */ (target);
  const font = new FontFace("mlviz maths", bytesOf(contents.font));
  document.fonts.add(font);
  await font.loaded.catch(() => {}); // the system's fonts remain
}

/**
 * The width of a formula's content, which may spill out of its own box.
 * @param {Element} formula
 */
function widthOf(formula) {
  const boxes = [...formula.children].map((part) => part.getBoundingClientRect());
  if (!boxes.length) return 0;
  return Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
}

/**
 * The width of the paragraph, item or column that a formula stands in.
 * @param {Element} formula
 */
function roomFor(formula) {
  const holder = formula.closest("p, li, h1, h2, h3, .column, .prose");
  const room = holder?.getClientRects()[0]?.width ?? 0; // a paragraph may run over two columns
  return formula.closest("table") ? Infinity : room;
}

/**
 * Browsers do not wrap a formula, so cut it into several after its outermost operators.
 * @param {Element} formula
 */
function breakUp(formula) {
  const isDisplayed = formula.getAttribute("display") === "block";
  const lines = dom("span", { className: isDisplayed ? "broken displayed" : "broken" });
  const newPiece = () => {
    const piece = lines.appendChild(document.createElementNS(formula.namespaceURI, "math"));
    piece.setAttribute("displaystyle", `${isDisplayed}`);
    lines.append(dom("wbr"));
    return piece;
  };
  let piece = newPiece();
  let depth = 0;
  for (const part of [...formula.children]) {
    const sign = part.localName === "mo" ? (part.textContent ?? "") : "";
    piece.append(part);
    if (/[([{]/.test(sign)) depth += 1;
    if (/[)\]}]/.test(sign) || /^[)\]}][^(]{0,3}$/.test(sign ? "" : `${part.textContent}`))
      depth -= 1;
    if (depth > 0 || !BREAKS_AFTER.test(sign) || piece.children.length === 1) continue;
    part.setAttribute("form", "infix");
    piece = newPiece();
  }
  formula.replaceWith(lines);
}

/**
 * Keep every formula within its column, by smaller type or by more lines.
 * @param {HTMLElement} words
 */
function narrowFormulas(words) {
  const formulas = () => /** @type {HTMLElement[]} */ ([...words.querySelectorAll("math")]);
  const shareOf = (/** @type {Element} */ formula) => (0.97 * roomFor(formula)) / widthOf(formula);
  for (const formula of formulas()) formula.style.fontSize = "";
  formulas()
    .filter((formula) => shareOf(formula) < SMALLEST_UNBROKEN && !formula.closest(".broken"))
    .forEach(breakUp);
  const shares = formulas().map(shareOf);
  formulas().forEach((formula, k) => {
    if (shares[k] > 0 && shares[k] < 1) formula.style.fontSize = `${shares[k]}em`;
  });
}

/**
 * Many words go beside the picture, or in two columns, and shrink until they fit.
 * @param {HTMLElement} sheet
 */
export function fit(sheet) {
  const { classList, clientWidth: width, clientHeight: height } = sheet;
  const words = /** @type {HTMLElement} */ (sheet.firstElementChild);
  classList.remove("beside", "flowing");
  sheet.style.removeProperty("--shrink");
  if (width <= height) return narrowFormulas(sheet); // an upright phone scrolls
  const alone = classList.contains("words-only");
  const hasColumns = sheet.querySelectorAll(".column").length > 1;
  classList.toggle("beside", !alone && !hasColumns && words.scrollHeight > 0.3 * height);
  classList.toggle("flowing", alone && !hasColumns && words.scrollHeight > 2 * height);
  narrowFormulas(sheet);
  const least = classList.contains("still") ? 0.15 : 0.5; // paper cannot scroll
  const spills = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  const boxes = [...sheet.querySelectorAll(".prose")];
  for (let size = 0.95; size > least && boxes.some(spills); size -= 0.05) {
    sheet.style.setProperty("--shrink", `${size}`);
    narrowFormulas(sheet);
  }
}
