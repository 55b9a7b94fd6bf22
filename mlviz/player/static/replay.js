// @ts-check
// An exported file of one scene.

import { contents, offlinePlayer, sceneFrom } from "./page.js";

const player = offlinePlayer(document.body.appendChild(document.createElement("main")));
sceneFrom(contents.scene).then((scene) => player.show(scene, { at: contents.at }));
