// @ts-check
// A static site's home page, in the link's language or the browser's. See hosts/site.py.

import { inLanguage } from "./opening.js";

const { galleries } = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const chosen = new URLSearchParams(location.search).get("lang");
const [language, gallery] = inLanguage(galleries, chosen);
const main = document.body.appendChild(document.createElement("main"));
[document.documentElement.lang, main.innerHTML] = [language, gallery];
for (const card of chosen ? main.querySelectorAll(".cards a") : [])
  card.setAttribute("href", `${card.getAttribute("href")}?lang=${language}`);
