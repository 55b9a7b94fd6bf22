// @ts-check
// The home page's search box. It looks through what hosts/home.py has listed.

const MOST_FOUND = 40;

let lastTyped = "";
const homecoming = new MutationObserver(() => {
  const box = document.querySelector(".home input");
  if (!(box instanceof HTMLInputElement)) return;
  homecoming.disconnect();
  box.value = lastTyped;
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

/** British and American spellings, and F₁ and F1, are the same. @param {string} text */
const folded = (text) =>
  text.normalize("NFKC").toLowerCase().replaceAll("z", "s").replaceAll("our", "or");

/**
 * Show what has every word: first what has them in its name, and terms before the rest.
 * @param {Element} home @param {string} typed
 */
function search(home, typed) {
  lastTyped = typed;
  const words = folded(typed).split(/\s+/).filter(Boolean);
  const hasAll = (/** @type {string} */ text) => words.every((word) => folded(text).includes(word));
  const all = [...home.querySelectorAll(".glossary li"), ...home.querySelectorAll(".findable li")];
  const byName = all.filter((item) => hasAll(item.getAttribute("data-names") ?? ""));
  const byText = all.filter((item) => hasAll(item.textContent ?? ""));
  const found = words.length ? [...new Set([...byName, ...byText])].slice(0, MOST_FOUND) : [];
  home.querySelector(".found")?.replaceChildren(...found.map((item) => item.cloneNode(true)));
  const status = /** @type {HTMLElement} */ (home.querySelector("[role=status]"));
  status.textContent = words.length && !found.length ? (status.dataset.nothing ?? "") : "";
}

/** Repeat the last search, once the home page that Back leads to has been drawn. */
export function searchAgain() {
  if (lastTyped) homecoming.observe(document.body, { childList: true, subtree: true });
}

/** Answer the search box of any home page that this document comes to show. */
export function answerSearches() {
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const home = target.closest(".home");
    if (home) search(home, target.value);
  });
}
