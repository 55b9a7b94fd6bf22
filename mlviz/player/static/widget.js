// @ts-check
// The explorer in a notebook. hosts/widget.py answers it.

import { Explained } from "./opening.js";
import { withStep } from "./session.js";
import { Standalone } from "./standalone.js";

/** JupyterLab and VS Code mark the body with their theme. */
function isDark() {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "false";
  if (vscodeThemeKind) return !vscodeThemeKind.includes("light");
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

/** @param {{model: any, el: HTMLElement}} widget */
export function render({ model, el }) {
  const view = Math.random().toString(36).slice(2); // a widget may be shown more than once
  /** @type {(message: {view: string}, buffers: DataView[]) => void} */
  let onReply = () => {};
  /** @type {Carrier} */
  const carrier = {
    start(receive, status) {
      onReply = (message, [{ buffer, byteOffset, byteLength }]) =>
        message.view === view && receive(new Uint8Array(buffer, byteOffset, byteLength));
      model.on("msg:custom", onReply);
      status("ready");
    },
    send: (request) => model.send({ view, request }),
  };
  const page = new Standalone(el, { carrier, keys: el });
  const { explorer, root, below } = page;
  const explained = new Explained(page);
  const first = model.get("_first");
  root.classList.add("in-notebook");
  // The notebook's own keys would add and delete cells under the user's hand.
  root.dataset.lmSuppressShortcuts = "true";
  el.onkeydown = (event) => event.stopPropagation();
  below.hidden = true;
  explorer.player.parts.explain.onclick = () => (below.hidden = !below.hidden);

  // A view speaks only when it has changed, so that several do not chase each other.
  let [known, shown] = [model.get("link"), ""];
  page.onSettled = () => {
    const { reply, player, session } = explorer;
    if (!reply || session.busy) return;
    explained.follow();
    const link = withStep(reply.share, player.transport.place);
    const isOwnChange = shown && shown !== link;
    shown = link;
    if (!isOwnChange) return;
    model.set("link", (known = link));
    model.save_changes();
  };
  const follow = () => {
    if (known === (known = model.get("link"))) return;
    shown = "";
    explorer.session.open(known);
  };
  model.on("change:link", follow);
  const theme = new MutationObserver(() => page.setDark(isDark()));
  theme.observe(document.body, {
    attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"],
  });
  page.setDark(isDark());
  if (known === first.link) explained.begin(first.openings);
  else explorer.session.open(known);

  return () => {
    model.send({ view, request: null });
    model.off("msg:custom", onReply);
    model.off("change:link", follow);
    theme.disconnect();
    explorer.destroy();
  };
}
