// @ts-check
// Writing the browser's history. Safari refuses after 100 writes in a few seconds.

const RETRY_AFTER = 1000; // ms

/** @type {{how: "pushState" | "replaceState", timer: number} | null} */
let refused = null;

/**
 * Write an entry now or, if the browser refuses, as soon as it allows. A newer write takes the
 * place of one that is still waiting.
 * @param {"pushState" | "replaceState"} how @param {unknown} state @param {string} href
 * @param {() => void} [onWritten]
 */
export function writeHistory(how, state, href, onWritten) {
  if (refused) {
    clearTimeout(refused.timer);
    if (refused.how === "pushState") how = "pushState";
    refused = null;
  }
  try {
    history[how](state, "", href);
  } catch {
    const hrefWhenRefused = location.href;
    const retry = () => {
      refused = null;
      if (location.href === hrefWhenRefused) writeHistory(how, state, href, onWritten);
    };
    refused = { how, timer: window.setTimeout(retry, RETRY_AFTER) };
    return;
  }
  onWritten?.();
}
