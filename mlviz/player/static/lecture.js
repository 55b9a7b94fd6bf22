// @ts-check
// An exported lecture.

import { showDeck } from "./deck.js";
import { offlinePlayer } from "./page.js";

showDeck({ player: offlinePlayer(document.createElement("div")) });
