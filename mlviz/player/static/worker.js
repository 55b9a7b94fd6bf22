// @ts-check
// Runs in a Web Worker: starts Pyodide from the archives of hosts/runtime.py, and then passes each
// request to hosts/worker.py. The first message is {archives, page}; the others are {text, scene}.
// Until it is ready, it tells the share of its start that is done, as {started}.

import { inflate, splitHeader } from "./decode.js";

const HOME = "https://pyodide.invalid/"; // only a name: nothing is asked of it
const QUIET = 100; // ms without a request, after which there is time to rehearse one

/**
 * Undoes `as_text` of hosts/archives.py.
 * @param {string} text
 */
function fromAscii85(text) {
  const spare = (5 - (text.length % 5)) % 5;
  const signs = new TextEncoder().encode(text + "u".repeat(spare));
  const words = new DataView(new ArrayBuffer((signs.length / 5) * 4));
  const digits = Uint8Array.from({ length: 128 }, (_, sign) => (sign === 126 ? 60 : sign) - 33);
  for (let at = 0, i = 0; i < signs.length; at += 4) {
    let word = 0;
    for (const end = i + 5; i < end; i++) word = (Math.imul(word, 85) + digits[signs[i]]) | 0;
    words.setInt32(at, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - spare);
}

/** @param {string | Uint8Array} archive */
const unpack = async (archive) =>
  filesIn(await inflate(typeof archive === "string" ? fromAscii85(archive) : archive));

/** @param {Uint8Array} whole @returns {[string, Uint8Array<ArrayBuffer>][]} */
function filesIn(whole) {
  const [sizes, body] = splitHeader(whole);
  let end = 0;
  return sizes.map((/** @type {[string, number]} */ [path, size]) => [
    path,
    body.subarray(end, (end += size)),
  ]);
}

/** @param {{archives: (string | Uint8Array)[], page: string}} start */
async function startPython({ archives, page }) {
  const files = new Map((await Promise.all(archives.map(unpack))).flat());
  postMessage({ started: 0.15 });
  const text = (/** @type {string} */ name) => new TextDecoder().decode(files.get(name));
  const load = (/** @type {string} */ name) =>
    import(`data:text/javascript,${encodeURIComponent(`${text(name)}\n//# sourceURL=${name}`)}`);
  self.fetch = async (url) =>
    new Response(files.get(`${url}`.slice(HOME.length)), {
      headers: { "Content-Type": "application/wasm" },
    });
  const [loader, engine] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const python = await loader.loadPyodide({
    indexURL: HOME,
    packageBaseUrl: HOME,
    createPyodideModule: engine.default,
    lockFileContents: text("pyodide-lock.json"),
    env: { PYTHONOPTIMIZE: "2", PYDANTIC_DISABLE_PLUGINS: "1" },
  });
  postMessage({ started: 0.4 });
  const zstd = python.pyimport("compression.zstd");
  const installed = [...files].flatMap(([path, content]) => {
    if (!path.endsWith(".zst")) return path.startsWith("/") ? [[path, content]] : [];
    const given = python.toPy(content);
    const whole = zstd.decompress(given);
    const inside = filesIn(whole.toJs());
    [given, whole].forEach((each) => each.destroy());
    return /** @type {any[][]} */ (inside);
  });
  for (const [path, content] of installed) {
    python.FS.mkdirTree(path.replace(/[^/]*$/, ""));
    python.FS.writeFile(path, content, { canOwn: true });
  }
  files.clear();
  // Little that is imported is garbage, so the collector need not look through it.
  python.runPython("import gc; gc.disable()");
  python.pyimport("quick_classes").install();
  postMessage({ started: 0.5 });
  python.runPython("import numpy");
  postMessage({ started: 0.65 });
  const host = python.pyimport("mlviz.hosts.worker");
  postMessage({ started: 0.9 });
  host.start(page);
  python.runPython("gc.freeze(); gc.enable()");
  return host;
}

/** @param {any} reply Python's bytes */
function post(reply) {
  const bytes = reply.toJs();
  postMessage({ bytes }, { transfer: [bytes.buffer] });
}

/** @param {any} error */
const fail = (error) => postMessage({ failure: `${error?.message ?? error}` });

// Pyodide only warns of WebAssembly that it cannot compile, and then waits for ever.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (/** @type {any} */ source, /** @type {any} */ imports) =>
  instantiate(source, imports).catch((error) => (fail(error), Promise.reject(error)));

onmessage = ({ data: start }) =>
  startPython(start).then((host) => {
    // The browser compiles each function on its first call, which would slow the first change.
    const opening = JSON.stringify({ id: 0, link: start.page, event: { type: "open" } });
    const rehearsal = setTimeout(() => host.respond(opening, 0, () => {}).destroy(), QUIET);
    onmessage = ({ data: { text, scene } }) => {
      clearTimeout(rehearsal);
      try {
        const reply = host.respond(text, scene, post);
        post(reply);
        reply.destroy();
      } catch (error) {
        fail(error);
      }
    };
    postMessage({});
  }, fail);
