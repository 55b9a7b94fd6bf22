// @ts-check
// Finding the picture that hosts/prebuilt.py computed for an address.

import { inLanguage } from "./opening.js";
import { pageOf } from "./session.js";

/** @typedef {{links: string[], files: Record<string, string>}} Picture */

/** A link's settings, before and after its #. @param {string} link */
export const settingsOf = (link) =>
  new URLSearchParams(link.slice(pageOf(link).length + 1).replace("#", "&"));

/** The same text for links that differ only in order, quoting, step, panel or language. */
function keyOf(/** @type {string} */ link) {
  const settings = settingsOf(link);
  for (const name of ["step", "panel", "lang"]) settings.delete(name);
  settings.sort();
  return `${pageOf(link)}?${settings}`;
}

/**
 * The path of the file with this link's first reply, if there is one.
 * @param {string} link @param {Picture[]} pictures @returns {string | null}
 */
export function prebuiltFile(link, pictures) {
  const settings = settingsOf(link);
  const step = settings.get("step");
  if (step !== null && !Number.isFinite(Number(step || NaN))) return null; // Python will say so
  const key = keyOf(link);
  const picture = pictures.find(({ links }) => links.some((each) => keyOf(each) === key));
  if (!picture) return null;
  const language = settings.get("lang");
  return language ? (picture.files[language] ?? null) : inLanguage(picture.files)[1];
}
