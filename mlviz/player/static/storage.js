// @ts-check
// What a tab keeps over a reload. A browser may refuse, as in another site's frame or when it is
// full; the address still holds the picture then.

/**
 * What was stored as JSON, or null if there is nothing that can be read.
 * @param {Store | undefined} storage @param {string} key
 */
export function stored(storage, key) {
  try {
    return JSON.parse(storage?.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @type {Store} */
export const tabStorage = {
  getItem(key) {
    try {
      return sessionStorage.getItem(key);
    } catch {
      return null;
    }
  },
  setItem(key, text) {
    try {
      sessionStorage.setItem(key, text);
    } catch {}
  },
};
