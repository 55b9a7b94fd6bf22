// @ts-check
// MathML breaks no line, so a row of several formulas would not fit a phone.

const MATHML = "http://www.w3.org/1998/Math/MathML";
const SMALLEST_TYPE = 12;

/** @param {Element} part */
const isGap = (part) => part.matches("mspace") && parseFloat(`${part.getAttribute("width")}`) >= 1;

/**
 * Let each displayed formula in `root` wrap where it has a wide gap. See controls.css.
 * @param {Element} root
 */
export function wrapAtGaps(root) {
  for (const formula of root.querySelectorAll('math[display="block"]:not(.wraps)')) {
    const parts = [...formula.children];
    if (!parts.some(isGap)) continue;
    const rows = [document.createElementNS(MATHML, "mrow")];
    for (const part of parts) {
      if (isGap(part)) rows.push(document.createElementNS(MATHML, "mrow"));
      else rows[rows.length - 1].append(part);
    }
    formula.replaceChildren(...rows);
    formula.classList.add("wraps");
  }
}

/**
 * Set a formula that is still too wide in smaller type, down to a limit. Past that it slides.
 * @param {Element} root
 */
export function shrinkToFit(root) {
  for (const formula of root.querySelectorAll('math[display="block"]')) {
    const { style } = /** @type {MathMLElement} */ (formula);
    style.fontSize = "";
    const share = formula.clientWidth / formula.scrollWidth;
    if (!(share < 1)) continue;
    const size = parseFloat(getComputedStyle(formula).fontSize);
    style.fontSize = `${Math.max(SMALLEST_TYPE, 0.98 * share * size)}px`;
  }
}
