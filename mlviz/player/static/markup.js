// @ts-check
// The player's fixed elements. Text from a scene only ever enters them as textContent.

/** @param {string} path */
const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;

export const MARKUP = `
<div class="top">
  <p data-part="lead"></p>
  <button data-part="unzoom" hidden>Reset view</button>
  <div data-part="tools" role="group" aria-label="Edit points" hidden>
    <span data-part="brushes"></span>
    <button data-part="undo">Undo</button>
    <button data-part="clear">Clear</button>
  </div>
</div>
<div data-part="stage"></div>
<div class="words"><p data-part="caption"></p><p data-part="longest" aria-hidden="true"></p></div>
<div data-part="notice" role="status" hidden></div>
<div class="transport">
  <button data-part="back" aria-label="Step back" title="Step back (←)">${icon("M3 3h2v10H3zM13 3v10L6 8z")}</button>
  <button data-part="play" title="Play or pause (space)">${icon("M4 2v12l10-6z")}${icon("M3 2h4v12H3zM9 2h4v12H9z")}</button>
  <button data-part="forward" aria-label="Step forward" title="Step forward (→)">${icon("M11 3h2v10h-2zM3 3v10l7-5z")}</button>
  <input data-part="scrubber" type="range" aria-label="Step" min="0" step="1">
  <span data-part="label"></span>
  <select data-part="speed" aria-label="Speed">
    ${[0.1, 0.25, 0.5, 1, 2, 4].map((k) => `<option value="${k}"${k === 1 ? " selected" : ""}>${k}×</option>`).join("")}
  </select>
  <button data-part="pin" class="live" title="Keep this run on the picture, to compare with the next">Pin</button>
  <button data-part="link" class="live">Copy link</button>
  <details data-part="menu">
    <summary>Export</summary>
    <div>
      <button data-export="html" class="live">Playable page (HTML)</button>
      <button data-part="png">This frame (PNG)</button>
      <button data-part="gif" class="live">Animation (GIF)</button>
      <button data-export="csv" class="live">History (CSV)</button>
      <button data-export="py" class="live">Code (Python)</button>
    </div>
  </details>
  <button data-part="present" title="Full screen (F)">Present</button>
</div>
<div data-part="status" role="status" hidden></div>`;

/** @param {string} text @param {() => void} onClick */
export const button = (text, onClick) =>
  Object.assign(document.createElement("button"), { textContent: text, onclick: onClick });

/**
 * Whether a focused element has its own use for a key.
 * @param {Element} target @param {string} key
 */
export function wantsKey(target, key) {
  if (
    target.closest(
      'textarea, select, [contenteditable], [role="dialog"], [role="grid"], [role="listbox"], [role="menu"]',
    )
  )
    return true;
  if (target.matches('input[type="range"], [role="slider"]')) return key !== " " && key.length > 1;
  if (target.matches('input:not([type="checkbox"], [type="radio"])')) return true;
  if (key.startsWith("Arrow"))
    return !!target.closest('[role="radiogroup"], [role="tablist"], [role="toolbar"]');
  return key === " " && target.matches('button, summary, input, [role="button"]');
}
