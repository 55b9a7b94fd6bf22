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
  addEventListener("popstate", (event) => {
    if (!event.isTrusted || !here || !hasDialog()) return;
    event.stopImmediatePropagation();
    history.pushState(here.state, "", here.href);
  });
  addEventListener("beforeunload", (event) => {
    if (hasDialog()) event.preventDefault();
  });
}
