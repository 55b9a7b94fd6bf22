// @ts-check
// Bytes from encoding.py -> a Scene.

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export class Each {
  /** @param {ArrayLike<any>} frames */
  constructor(frames) {
    this.frames = frames;
  }
}

/** @param {any} value @param {number} frame */
export const valueAt = (value, frame) => (value instanceof Each ? value.frames[frame] : value);

/**
 * A mark with every field at one frame.
 * @param {Mark} mark @param {number} frame
 * @returns {Mark}
 */
export function markAt(mark, frame) {
  /** @type {Mark} */
  const now = {};
  for (const name in mark) now[name] = valueAt(mark[name], frame);
  return now;
}

/**
 * Element i of a field that is one value for all elements, or a list.
 * @param {any} value @param {number} i
 */
export const item = (value, i) => (typeof value === "object" && value ? (value[i] ?? NaN) : value);

/**
 * How many elements a mark has.
 * @param {Mark} mark
 */
export function countOf(mark) {
  const list = [mark.x, mark.y, mark.x2, mark.y2].find((value) => value?.length !== undefined);
  return list ? list.length : 1;
}

/** @param {Uint8Array} bytes @returns {[any, Uint8Array]} */
export function splitHeader(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [JSON.parse(new TextDecoder().decode(bytes.subarray(4, end))), bytes.subarray(end)];
}

/** @param {Uint8Array} bytes */
export async function inflate(bytes) {
  // Written and read directly: by way of a Blob or a Response, each chunk waits behind other work.
  const { writable, readable } = new DecompressionStream("deflate");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  writer.write(bytes.slice());
  writer.close();
  const chunks = [];
  for (let next; !(next = await reader.read()).done; ) chunks.push(next.value);
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((at, chunk) => (whole.set(chunk, at), at + chunk.length), 0);
  return whole;
}

/** @param {Uint8Array} bytes @returns {Promise<Scene>} */
export async function decodeScene(bytes) {
  const [header, arrays] = splitHeader(await inflate(bytes));
  const scene = revive(header, arrays);
  return scene.whole_timeline ? spreadOverTimeline(scene) : scene;
}

/**
 * Give a draft its whole timeline. Each frame shows the nearest of those that were computed.
 * @param {Scene} draft @returns {Scene}
 */
function spreadOverTimeline(draft) {
  const timeline = draft.whole_timeline ?? draft.timeline;
  const nearest = timeline.values.map((value) => {
    const gaps = draft.timeline.values.map((computed) => Math.abs(computed - value));
    return gaps.indexOf(Math.min(...gaps));
  });
  /** @param {ArrayLike<any>} frames */
  const spread = (frames) => (frames.length ? nearest.map((k) => frames[k]) : []);
  for (const record of draft.panels.flatMap((panel) => [panel, ...panel.marks]))
    for (const [name, value] of Object.entries(record))
      if (value instanceof Each) Reflect.set(record, name, new Each(spread(value.frames)));
  return {
    ...draft,
    timeline,
    captions: spread(draft.captions),
    notices: spread(draft.notices),
    leads: spread(draft.leads),
    workings: spread(draft.workings),
  };
}

/** @param {any} value @param {Uint8Array} arrays @returns {any} */
function revive(value, arrays) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => revive(each, arrays));
  if ("array" in value) return readArray(value, arrays);
  for (const key in value) value[key] = revive(value[key], arrays);
  if (!("each" in value)) return value;
  let end = 0;
  const cut = (/** @type {number} */ size) => value.each.subarray(end, (end += size));
  return new Each(value.sizes ? value.sizes.map(cut) : value.each);
}

/**
 * @param {{array: keyof ARRAY_TYPES, at: number, length: number, lags?: number[]}} stored
 * @param {Uint8Array} arrays
 */
function readArray({ array, at, length, lags = [] }, arrays) {
  const width = ARRAY_TYPES[array].BYTES_PER_ELEMENT;
  const planes = arrays.subarray(at, at + length * width);
  const bytes = width > 1 ? interleaved(planes, width) : planes.slice();
  for (const lag of lags) addUp(bytes, lag);
  return new ARRAY_TYPES[array](bytes.buffer);
}

/** @param {Uint8Array} planes each number's first byte, then each one's second, … @param {number} width */
function interleaved(planes, width) {
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, k = 0; plane < width; plane++)
    for (let i = plane, n = bytes.length; i < n; i += width) bytes[i] = planes[k++];
  return bytes;
}

/**
 * Turns differences from `lag` places before back into values.
 * @param {Uint8Array} bytes @param {number} lag
 */
function addUp(bytes, lag) {
  for (let i = lag, n = bytes.length; i < n; i++) bytes[i] += bytes[i - lag];
}
