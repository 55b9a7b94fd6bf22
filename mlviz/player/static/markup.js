// @ts-check
// The player's fixed elements, and ways to make more. Text only ever enters them as text.

import { say } from "./words.js";

/** @param {string} path */
export const icon = (path) =>
  `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;

export const MARKUP = `
<div data-part="above"></div>
<div class="top">
  <p data-part="lead"></p>
  <p data-part="working" role="status" hidden></p>
  <button data-part="unzoom" hidden></button>
  <div data-part="tools" role="group" hidden>
    <button data-part="edit"></button>
    <span data-part="brushes"></span>
    <button data-part="clear"></button>
  </div>
</div>
<div data-part="stage"></div>
<div class="words"><p data-part="caption"></p><p data-part="longest" aria-hidden="true"></p></div>
<div data-part="notice" role="status" hidden><p data-part="finding"></p><span data-part="fixes"></span></div>
<div class="transport">
  <div data-part="under"></div>
  <button data-part="back">${icon("M3 3h2v10H3zM13 3v10L6 8z")}</button>
  <button data-part="play">${icon("M4 2v12l10-6z")}${icon("M3 2h4v12H3zM9 2h4v12H9z")}</button>
  <button data-part="forward">${icon("M11 3h2v10h-2zM3 3v10l7-5z")}</button>
  <input data-part="scrubber" type="range" aria-label="Step" min="0" step="1">
  <span data-part="label"></span>
  <button data-part="undo" class="live" disabled></button>
  <button data-part="pin" class="live"></button>
  <details data-part="menu" class="menu">
    <summary data-part="export"></summary>
    <div>
      <button data-part="link" class="live"></button>
      <button data-part="html" data-export="html" class="live"></button>
      <button data-part="explorable" data-export="live" class="live"></button>
      <button data-part="png" data-export="png"></button>
      <button data-part="gif" data-export="gif" class="live"></button>
      <button data-part="csv" data-export="csv" class="live"></button>
      <button data-part="table" data-export="table" class="live"></button>
      <button data-part="py" data-export="py" class="live"></button>
    </div>
  </details>
  <details data-part="options" class="menu">
    <summary data-part="dots">⋯</summary>
    <div>
      <label><span data-part="speedName"></span> <select data-part="speed">
        ${[0.1, 0.25, 0.5, 1, 2, 4].map((k) => `<option value="${k}"${k === 1 ? " selected" : ""}>${k}×</option>`).join("")}
      </select></label>
      <label><input data-part="shortcuts" type="checkbox"> <span data-part="shortcutsName"></span></label>
    </div>
  </details>
  <button data-part="pen"></button>
  <button data-part="more"></button>
  <button data-part="present"></button>
  <button data-part="explain" hidden></button>
</div>
<div data-part="status" role="status" hidden></div>
<div data-part="curtain" hidden></div>`;

/**
 * The fixed elements' words, by part, in the language now in use.
 * @returns {Record<string, Partial<HTMLElement>>}
 */
export const markupWords = () => ({
  unzoom: { textContent: say("Reset view") },
  tools: { ariaLabel: say("What a click does") },
  edit: {
    textContent: say("Edit or predict…"),
    title: say("Choose what a click on the picture does"),
  },
  clear: { textContent: say("Clear"), title: say("Remove every point") },
  back: { ariaLabel: say("Step back"), title: say("Step back (←)") },
  play: { title: say("Play or pause (space)") },
  forward: { ariaLabel: say("Step forward"), title: say("Step forward (→)") },
  dots: { ariaLabel: say("Player options"), title: say("Player options") },
  speedName: { textContent: say("Speed") },
  shortcutsName: { textContent: say("Single-key shortcuts") },
  pen: { textContent: say("Pen"), title: say("Draw on the picture (P). B blanks the screen.") },
  more: { textContent: say("Controls"), title: say("Show the tabs and the other controls (C)") },
  undo: { textContent: say("Undo"), title: say("Take back the last action (Ctrl+Z)") },
  pin: { title: say("Keep this run on the picture, to compare with the next") },
  link: { textContent: say("Copy link") },
  export: { textContent: say("Export") },
  html: { textContent: say("Playable page (HTML)") },
  explorable: {
    textContent: say("Live page (HTML)"),
    title: say("One file with the controls, which needs no network. It holds the data in use."),
  },
  png: { textContent: say("This frame (PNG)") },
  gif: { textContent: say("Animation (GIF)") },
  csv: { textContent: say("History (CSV)") },
  table: { textContent: say("Data (CSV)") },
  py: { textContent: say("Code (Python)") },
  present: { title: say("Full screen (F)") },
  explain: { textContent: say("Explanation ↓") },
});

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children @returns {HTMLElementTagNameMap[Tag]}
 */
export function dom(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => void} onClick */
export const button = (text, onClick) =>
  dom("button", { type: "button", textContent: text, onclick: onClick });

/**
 * Assign only the properties that differ, so that an unchanged element is not laid out again.
 * @template {HTMLElement} Target
 * @param {Target} target @param {Partial<Target>} properties
 */
export function patch(target, properties) {
  for (const [name, value] of Object.entries(properties))
    if (Reflect.get(target, name) !== value) Reflect.set(target, name, value);
  return target;
}

/**
 * Make these the children. Those already in order are not moved, and so keep the focus.
 * @param {Element} parent @param {Element[]} children
 */
export function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, k) => {
    if (parent.children[k] !== child) parent.insertBefore(child, parent.children[k] ?? null);
  });
}

/**
 * Make a row of buttons say and do this, reusing those that it has.
 * @param {Element} row @param {Partial<HTMLButtonElement>[]} buttons
 */
export function setButtons(row, buttons) {
  while (row.children.length > buttons.length) row.lastElementChild?.remove();
  buttons.forEach((properties, k) => {
    const reused = row.children[k] ?? row.appendChild(dom("button", { type: "button" }));
    patch(/** @type {HTMLButtonElement} */ (reused), properties);
  });
}

/**
 * A menu closes on a choice or Escape, which give its button the focus, and on going elsewhere.
 * @param {HTMLDetailsElement} menu @param {AbortSignal} [signal]
 */
export function closeLikeMenu(menu, signal) {
  const close = () => {
    menu.open = false;
    menu.querySelector("summary")?.focus({ preventScroll: true });
  };
  /** @param {Event} event */
  const onChoice = ({ target }) => target instanceof HTMLButtonElement && close();
  menu.addEventListener("click", onChoice, { capture: true });
  for (const type of ["pointerdown", "focusin"])
    addEventListener(type, (event) => (menu.open &&= event.composedPath().includes(menu)), {
      signal,
    });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape" || !menu.open) return;
    close();
    event.stopPropagation();
  };
  addEventListener("keydown", onKey, { signal, capture: true });
}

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
  if (target.matches('input[type="range"], [role="slider"]'))
    return key.length > 1 && key !== "Escape";
  if (target.matches('input:not([type="checkbox"], [type="radio"])')) return true;
  if (key.startsWith("Arrow"))
    return !!target.closest('[role="radiogroup"], [role="tablist"], [role="toolbar"]');
  return key === " " && target.matches('button, summary, input, [role="button"]');
}
