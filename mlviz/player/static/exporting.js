// @ts-check
// The Export menu's work. live/downloads.py makes every file but a frame's picture.

import { saveFile, snapshots } from "./snapshot.js";
import { say } from "./words.js";

const PNG_WIDTH = 3200;
const GIF = { width: 1280, frames: 60, milliseconds: 5000, slowest: 800, rest: 2000, end: ";" };
const ERROR_SHOWN = 8000; // ms

/** @typedef {import("./player.js").Player} Player */
/** @typedef {(event: Record<string, any>) => Promise<{header: any, body: Uint8Array}>} Asker */
/** @typedef {(event: Record<string, any>) => Promise<{name: string, body: Uint8Array<ArrayBuffer>}>} Maker */

/** @type {WeakSet<Player>} */
const exporting = new WeakSet();

/**
 * Saves a file, and says how it is going or why it failed.
 * @param {Player} player @param {Asker | null} request
 * @param {string} format html, live, png, gif, csv, table, runs or py
 */
export async function exportFile(player, request, format) {
  const { scene, transport } = player;
  if (!scene || exporting.has(player)) return;
  /** @type {Maker} */
  const make = async (event) => {
    const reply = await request?.({ type: "export", format, ...event }).catch(() => {});
    if (reply?.header.file) return { name: reply.header.file, body: reply.body.slice() };
    throw new Error(reply?.header.error ?? say("The connection was interrupted. Try again."));
  };
  exporting.add(player);
  player.announce(say("Preparing the file…"));
  try {
    if (format === "png") saveFile(await framePicture(player, scene), `${player.name}.png`);
    else if (format === "gif") saveFile(await animation(player, scene, make), `${player.name}.gif`);
    else {
      const resting = transport.playing || transport.frame === transport.rest;
      const { name, body } = await make({ step: resting ? null : transport.value });
      saveFile(new Blob([body]), name);
    }
    player.announce("");
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    player.announce(say("The file could not be made. {reason}", { reason }));
    setTimeout(() => exporting.has(player) || player.announce(""), ERROR_SHOWN);
  }
  exporting.delete(player);
}

/** @param {Player} player @param {Scene} scene @returns {Promise<Blob>} */
function framePicture({ stage, transport }, scene) {
  const canvas = snapshots(stage, scene, [transport.frame], PNG_WIDTH)(0);
  const failed = new Error(say("The browser has no room for the picture."));
  return new Promise((done, fail) => canvas.toBlob((png) => (png ? done(png) : fail(failed))));
}

/** @param {number} count @param {number} last */
const spread = (count, last) =>
  Array.from({ length: count }, (_, k) => Math.round((k * last) / (count - 1 || 1)));

/** @param {HTMLCanvasElement} canvas */
const base64Png = (canvas) => canvas.toDataURL("image/png").split(",")[1];

/**
 * Frames go to Python one at a time, each with only the pixels that changed.
 * @param {Player} player @param {Scene} scene @param {Maker} make
 */
async function animation(player, scene, make) {
  const { stage, transport } = player;
  if (transport.playing) transport.seek(transport.frame);
  const count = Math.min(GIF.frames, transport.last + 1);
  const draw = snapshots(stage, scene, spread(count, transport.last), GIF.width);
  const { body: head } = await make({ picture: base64Png(sampleOf(draw, count)) });
  const each = Math.min(GIF.slowest, 10 * Math.round(GIF.milliseconds / count / 10));
  const blocks = [];
  let before = new Uint32Array(0);
  for (let k = 0; k < count; k++) {
    player.announce(say("Making frame {k} of {count}…", { k: k + 1, count }));
    const canvas = draw(k);
    before = clearUnchanged(canvas, before);
    const block = await make({
      head: btoa(String.fromCharCode(...head)),
      picture: base64Png(canvas),
      milliseconds: k + 1 < count ? each : GIF.rest,
    });
    blocks.push(block.body);
  }
  return new Blob([head, ...blocks, GIF.end], { type: "image/gif" });
}

/**
 * Four frames at half size in one picture, with no colours blended.
 * @param {(k: number) => HTMLCanvasElement} draw @param {number} count
 */
function sampleOf(draw, count) {
  const { width, height } = draw(0);
  const sample = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {Pen} */ (sample.getContext("2d"));
  const [w, h] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  pen.imageSmoothingEnabled = false;
  spread(4, count - 1).forEach((k, n) => pen.drawImage(draw(k), (n % 2) * w, (n >> 1) * h, w, h));
  return sample;
}

/**
 * Clears the pixels that are as they were before, and returns all of them as they were drawn.
 * @param {HTMLCanvasElement} canvas @param {Uint32Array} before
 */
function clearUnchanged(canvas, before) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  const image = pen.getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  const drawn = pixels.slice();
  for (let i = 0; i < before.length; i++) if (pixels[i] === before[i]) pixels[i] = 0;
  pen.putImageData(image, 0, 0);
  return drawn;
}
