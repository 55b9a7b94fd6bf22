// @ts-check
// What a tab keeps over a reload. A browser may refuse, as in another site's frame or when it is
// full; the address still holds the picture then.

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
