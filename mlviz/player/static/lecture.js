// @ts-check
// An exported lecture.

import { showDeck } from "./deck.js";
import { offlinePlayer } from "./page.js";

showDeck((parent) => ({ player: offlinePlayer(parent) }));
