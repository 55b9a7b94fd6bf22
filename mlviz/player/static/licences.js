// @ts-check
// The licences of the software in a live file.

import { dom } from "./markup.js";
import { say } from "./words.js";

export function showLicences() {
  const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("licences"));
  const close = dom("button", { textContent: say("Close"), onclick: () => sheet.close() });
  const text = dom("pre", { textContent: content.textContent });
  const sheet = document.body.appendChild(dom("dialog", {}, close, text));
  text.style.cssText = "font-size:14px;white-space:pre-wrap";
  sheet.onclose = () => sheet.remove();
  sheet.showModal();
}
