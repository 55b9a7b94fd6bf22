// @ts-check
// An exported file: one scene, or a lecture's slides. See `page` in export.py.

import { decodeScene } from "./decode.js";
import { button } from "./markup.js";
import { Player } from "./player.js";
import { say } from "./words.js";

const FEW_FRAMES = 30; // in a lecture, a clicker steps through this many and plays more

/** `words` is HTML that Python made from Markdown, with any raw markup escaped.
 * @type {{words?: string, scene?: string, at?: number | null}[]} */
const slides = JSON.parse(document.getElementById("slides")?.textContent ?? "");
const isLecture = slides[0].words !== undefined;
const [slideWords, slidePicture, slideMenu] = ["header", "main", "nav"].map((tag) =>
  document.body.appendChild(document.createElement(tag)),
);
const deckPlayer = new Player(slidePicture, null);
const counter = document.createElement("span");
let slideIndex = 0;

/** @param {number} index */
async function showSlide(index) {
  slideIndex = index = Math.max(0, Math.min(slides.length - 1, index));
  const { words = "", scene, at = null } = slides[index];
  const decoded =
    scene && (await decodeScene(Uint8Array.from(atob(scene), (c) => c.charCodeAt(0))));
  if (index !== slideIndex) return;
  slideWords.innerHTML = words;
  document.body.classList.toggle("words-only", !decoded);
  deckPlayer.transport.playing = false;
  // In a lecture a scene waits at its start, while the room thinks about the question.
  if (decoded)
    await deckPlayer.show(decoded, { at: at ?? (isLecture ? decoded.timeline.values[0] : null) });
  counter.textContent = `${index + 1} / ${slides.length}`;
}

/**
 * Forward: through the scene, then on to the next slide.
 * @param {number} by
 */
function click(by) {
  const { transport } = deckPlayer;
  const { frame, last, playing } = transport;
  if (!slides[slideIndex].scene || frame === (by > 0 ? last : 0)) showSlide(slideIndex + by);
  else if (last < FEW_FRAMES) transport.seek(frame + by);
  else if (by < 0 || playing) transport.seek(by < 0 ? 0 : last);
  else transport.play();
}

if (isLecture) {
  const turn = (/** @type {number} */ by) => () => showSlide(slideIndex + by);
  slideMenu.append(button(say("Previous"), turn(-1)), counter, button(say("Next"), turn(1)));
  deckPlayer.onClicker = click;
  // An iPhone has no full screen for a page, and a frame may be denied it.
  deckPlayer.present = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.().catch(() => {});
  };
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => ((deckPlayer.dark = darkScheme.matches), deckPlayer.refresh());
deckPlayer.dark = darkScheme.matches;
showSlide(0);
