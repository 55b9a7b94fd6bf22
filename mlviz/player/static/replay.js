// @ts-check
// An exported file of one scene. It may stand in a frame on someone's own slide.

import { contents, offlinePlayer, sceneFrom } from "./page.js";

const FEW_FRAMES = 30; // in a frame, a clicker steps through this many, and skips more

const player = offlinePlayer(document.body.appendChild(document.createElement("main")));
const decoded = sceneFrom(contents.scene);
const start = async () => player.show(await decoded, { at: contents.at });
let isInReveal = false;

/**
 * A frame that was clicked takes all the keys. Past the end of the run, give them back.
 * @param {number} by
 */
function stepOrLeave(by) {
  const { transport } = player;
  const end = by > 0 ? transport.rest : 0;
  if (by * (end - transport.frame) > 0)
    return transport.seek(transport.rest < FEW_FRAMES ? transport.frame + by : end);
  parent.focus();
  if (isInReveal) parent.postMessage(JSON.stringify({ method: by > 0 ? "next" : "prev" }), "*");
}

if (parent !== window) player.onClicker = stepOrLeave;
// reveal.js, which shows Quarto's slides, loads a frame early, and says when its slide has come.
addEventListener("message", ({ source, data }) => {
  if (source !== parent || data !== "slide:start") return;
  isInReveal = true;
  start();
});
start();
