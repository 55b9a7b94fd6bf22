// @ts-check
// What every exported file has: its contents, from `page` in export.py, and a player to fill it.

import { bytesOf } from "./base64.js";
import { decodeScene } from "./decode.js";
import { Player } from "./player.js";
import { translations } from "./words.js";

export const contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
Object.assign(translations, contents.words);

/** @param {string} text */
export const sceneFrom = (text) => decodeScene(bytesOf(text));

/**
 * A player in the system's theme.
 * @param {HTMLElement} parent
 */
export function offlinePlayer(parent) {
  const player = new Player(parent, null);
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.onchange = () => ((player.dark = scheme.matches), player.refresh());
  player.dark = scheme.matches;
  return player;
}
