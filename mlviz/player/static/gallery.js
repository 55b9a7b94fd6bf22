// @ts-check
// A static site's home page, in the link's language or the browser's. See hosts/site.py.

import { inLanguage } from "./opening.js";
import { answerSearches } from "./search.js";
import { saveFile } from "./snapshot.js";
import { showTicks } from "./ticking.js";

const { galleries, runtime } = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const chosen = new URLSearchParams(location.search).get("lang");
const [language, gallery] = inLanguage(galleries, chosen);
const main = document.body.appendChild(document.createElement("main"));
[document.documentElement.lang, main.innerHTML] = [language, gallery];
// Where English was chosen, a link says so: the browser's own language may be another.
for (const link of chosen ? main.querySelectorAll("a") : []) {
  const address = new URL(link.href);
  if (!link.dataset.page || address.searchParams.has("lang")) continue;
  link.search += `${link.search ? "&" : ""}lang=${language}`;
}
const scheme = matchMedia("(prefers-color-scheme: dark)");
const showTheme = () => (document.body.dataset.theme = scheme.matches ? "dark" : "light");
scheme.onchange = showTheme;
showTheme();
showTicks();
answerSearches();

// While a topic is being chosen, the browser's cache gets the Python that every page needs.
addEventListener("load", () => {
  for (const path of runtime)
    fetch(path, { priority: "low" })
      .then((response) => response.arrayBuffer())
      .catch(() => {}); // a page that cannot have it will say so
});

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
