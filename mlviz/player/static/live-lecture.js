// @ts-check
// A lecture with its scenes' main controls on the slides. See hosts/pages.py.

import { showDeck } from "./deck.js";
import { Explorer } from "./explorer.js";
import { showLicences } from "./licences.js";
import { dom } from "./markup.js";
import { contents } from "./page.js";
import { PythonCarrier, embeddedArchives } from "./python.js";
import { pageOf } from "./session.js";
import { say } from "./words.js";

/** A reply with no body: the deck shows the picture itself. @param {Reply} header */
function headerAlone(header) {
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(4 + text.length);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  return bytes;
}

const first = contents.slides.find((/** @type {any} */ slide) => slide.reply)?.reply.link ?? "";
const carrier = new PythonCarrier(contents.worker, embeddedArchives(), pageOf(first));
const explorer = new Explorer({ carrier });
const holds = dom("p", { className: "holds" });
const scheme = matchMedia("(prefers-color-scheme: dark)");
scheme.onchange = () => explorer.setDark(scheme.matches);
explorer.setDark(scheme.matches);
explorer.dock(true);
explorer.player.root.classList.add("in-browser");
explorer.player.parts.above.append(holds);

showDeck((parent) => {
  parent.append(explorer.player.root);
  return {
    player: explorer.player,
    buttons: [dom("button", { textContent: say("Licences"), onclick: showLicences })],
    onSlide({ reply, number = 0, holds: statement = "" }) {
      if (!reply) return;
      [carrier.scene, carrier.page, holds.textContent] = [number, pageOf(reply.link), statement];
      explorer.session.begin(headerAlone(reply));
    },
  };
});
