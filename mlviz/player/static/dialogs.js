// @ts-check
// What is typed in one of Streamlit's dialogs would go with its page. So while a dialog is open,
// Back and Forward stay on the page, and the browser asks before a reload.
// This is written into the page itself (ui/assets.py), to hear of a move before Streamlit does.

{
  const hasDialog = () => !!document.querySelector('[data-testid="stDialog"]');
  /** @type {{state: unknown, href: string} | null} */
  let here = null;

  addEventListener("focusin", () => {
    here = hasDialog() ? { state: history.state, href: location.href } : null;
  });
  // When a dialog has gone, the focus goes back to where it was before.
  /** @type {EventTarget | null} */
  let opener = null;
  let isWatching = false;
  const giveFocusBack = () => {
    isWatching = hasDialog();
    if (isWatching) setTimeout(giveFocusBack, 100);
    else if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
  addEventListener("focusin", ({ target }) => {
    if (isWatching) return;
    if (hasDialog()) giveFocusBack();
    else opener = target;
  });
  addEventListener("popstate", (event) => {
    if (!event.isTrusted || !here || !hasDialog()) return;
    event.stopImmediatePropagation();
    history.pushState(here.state, "", here.href);
  });
  addEventListener("beforeunload", (event) => {
    if (hasDialog()) event.preventDefault();
  });
}
