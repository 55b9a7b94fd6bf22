// @ts-check
// A lecture with its scenes' main controls on the slides. See hosts/pages.py.

import { showDeck } from "./deck.js";
import { decodeScene } from "./decode.js";
import { Explorer } from "./explorer.js";
import { showLicences } from "./licences.js";
import { dom } from "./markup.js";
import { contents } from "./page.js";
import { PythonCarrier, embeddedArchives } from "./python.js";
import { pageOf } from "./session.js";
import { scenesOf } from "./slides.js";
import { say } from "./words.js";

/** A reply with no body: the deck shows the picture itself. @param {Reply} header */
function headerAlone(header) {
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(4 + text.length);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  return bytes;
}

/** @type {import("./slides.js").Column[]} */
const scenes = contents.slides.flatMap(scenesOf);
const first = scenes[0]?.reply?.link ?? "";
const carrier = new PythonCarrier(contents.worker, embeddedArchives(), pageOf(first));
const explorer = new Explorer({ carrier });
const scheme = matchMedia("(prefers-color-scheme: dark)");
scheme.onchange = () => explorer.setDark(scheme.matches);
explorer.setDark(scheme.matches);
explorer.dock(true);
explorer.player.root.classList.add("in-browser");

/** Say which rows of the author's tables are in this file. It is not for the hall to read. */
function showHeld() {
  const statements = new Set(scenes.map(({ holds }) => holds).filter(Boolean));
  const paragraphs = [...statements].map((textContent) => dom("p", { textContent }));
  const close = dom("button", { textContent: say("Close"), onclick: () => dialog.close() });
  const dialog = document.body.appendChild(dom("dialog", {}, ...paragraphs, close));
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

const hidden = !scenes.some(({ holds }) => holds);
showDeck({
  player: explorer.player,
  buttons: [
    dom("button", { textContent: say("Data"), onclick: showHeld, hidden }),
    dom("button", { textContent: say("Licences"), onclick: showLicences }),
  ],
  async veiledScene() {
    const { body } = await explorer.session.request({ type: "veiled" });
    return body.length ? decodeScene(body) : null;
  },
  onScene({ reply, number = 0 }) {
    if (!reply) return;
    carrier.scene = number;
    carrier.page = pageOf(reply.link);
    explorer.session.begin(headerAlone(reply));
  },
});
