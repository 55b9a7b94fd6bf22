// @ts-check
// Where an axis has its ticks, and what they say.

import { numeral } from "./lettering.js";

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} exponent */
const powerOfTen = (exponent) =>
  `10${`${exponent}`.replace("-", "⁻").replace(/\d/g, (digit) => RAISED[+digit])}`;

/** @param {number} first @param {number} last */
const wholeNumbers = (first, last) =>
  Array.from({ length: Math.min(700, last - first + 1) }, (_, k) => first + k);

/**
 * Multiples of 1, 2 or 5 times a power of ten, with at most about `most` gaps.
 * @param {number} low @param {number} high @param {number} most
 * @returns {Tick[]}
 */
function evenTicks(low, high, most) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  const multiples = (/** @type {number} */ gap) =>
    wholeNumbers(Math.ceil(low / gap - 1e-9), Math.floor(high / gap + 1e-9)).map((k) => k * gap);
  const choices = [0.5, 1, 2, 5, 10].map((k) => k * decade);
  let chosen = choices.findIndex((gap) => (high - low) / gap <= most * 1.001);
  if (multiples(choices[chosen]).length < 2) chosen--; // one tick alone gives no scale
  const size = Math.max(-low, high);
  const digits = Math.min(16, Math.max(1, Math.ceil(Math.log10(size / decade)) + 2));
  const everyday = size >= 1e-3 && (size < 1e6 || (digits > 6 && size < 1e15));
  return multiples(choices[chosen]).map((value) => [
    value,
    everyday || !value
      ? numeral(value, digits)
      : (+value.toPrecision(digits)).toExponential().replace("+", "").replaceAll("-", "−"),
  ]);
}

/**
 * Powers of ten; over a short range, their multiples too.
 * @param {number} low @param {number} high @param {number} most
 * @returns {Tick[]}
 */
function logTicks(low, high, most) {
  const [from, until] = [Math.log10(low), Math.log10(high)];
  const stride = Math.ceil((until - from) / most);
  const everyday = low > 2e-5 && high < 9e4;
  const leads = until - from > Math.min(2.5, most / 2.5) ? [1] : [1, 2, 5];
  const ticks = wholeNumbers(Math.floor(from), Math.ceil(until))
    .filter((exponent) => exponent % stride === 0)
    .flatMap((exponent) =>
      leads.map((lead) => {
        const value = +`${lead}e${exponent}`;
        const power = `${lead > 1 ? `${lead}×` : ""}${powerOfTen(exponent)}`;
        return /** @type {Tick} */ ([value, everyday ? numeral(value) : power]);
      }),
    )
    .filter(([value]) => value >= low * 0.999999 && value <= high * 1.000001);
  if (ticks.length > 1) return ticks;
  return until - from > 1 ? logTicks(low, high, 1.3 * most) : evenTicks(low, high, most);
}

/**
 * An axis's own ticks that are in its range, or round ones.
 * @param {Axis} axis @param {number} most
 * @returns {Tick[]}
 */
export function ticksOf({ ticks, range, log }, most) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const slack = log ? 1e-9 * low : 1e-9 * (high - low);
  if (ticks) return ticks.filter(([place]) => place >= low - slack && place <= high + slack);
  if (!(high - low > 1e-300 && high - low < Infinity) || (log && low <= 0)) return [];
  return (log ? logTicks : evenTicks)(low, high, Math.max(2, Math.min(9, most)));
}

/**
 * Every tick, or every second or third… so that no two texts touch.
 * @param {Tick[]} ticks @param {(value: number) => number} toPixel
 * @param {(text: string) => number} lengthOf along the axis
 */
export function spacedOut(ticks, toPixel, lengthOf) {
  const placed = ticks
    .map((tick) => ({ tick, at: toPixel(tick[0]), half: lengthOf(tick[1]) / 2 }))
    .sort((a, b) => a.tick[0] - b.tick[0]);
  const kept = placed.slice(0, 1);
  const gaps = placed.slice(1).map(({ at }, k) => Math.abs(at - placed[k].at));
  const even = gaps.every((gap) => Math.abs(gap - gaps[0]) < 0.5);
  const widest = 2 * Math.max(...placed.map(({ half }) => half));
  const clear = (/** @type {typeof placed[0]} */ a, /** @type {typeof placed[0]} */ b) =>
    Math.abs(a.at - b.at) >= a.half + b.half;
  if (placed.slice(1).every((next, k) => clear(placed[k], next))) return ticks;
  for (const next of placed.slice(1)) {
    const last = kept[kept.length - 1];
    if (even ? Math.abs(next.at - last.at) >= widest : clear(last, next)) kept.push(next);
  }
  return kept.map(({ tick }) => tick);
}
