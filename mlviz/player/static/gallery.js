// @ts-check
// A static site's home page, in the link's language or the browser's. See hosts/site.py.

import { inLanguage } from "./opening.js";
import { saveFile } from "./snapshot.js";

const { galleries } = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const chosen = new URLSearchParams(location.search).get("lang");
const [language, gallery] = inLanguage(galleries, chosen);
const main = document.body.appendChild(document.createElement("main"));
[document.documentElement.lang, main.innerHTML] = [language, gallery];
for (const card of chosen ? main.querySelectorAll(".cards a") : [])
  card.setAttribute("href", `${card.getAttribute("href")}?lang=${language}`);

/**
 * Save a deck with its own address in it, so that it still links to this site from a disk.
 * @param {HTMLAnchorElement} link
 */
async function saveDeck({ href, pathname }) {
  const deck = await (await fetch(href)).text();
  const addressed = deck.replace('"from": null', () => `"from": ${JSON.stringify(href)}`);
  saveFile(new Blob([addressed], { type: "text/html" }), `${pathname.split("/").pop()}`);
}

for (const link of main.querySelectorAll("a"))
  if (link.hasAttribute("download"))
    link.onclick = (event) => (event.preventDefault(), saveDeck(link));
