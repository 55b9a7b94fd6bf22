// @ts-check
// The player's own sentences. Python sends their translations; English is the key.

/** @type {Record<string, string>} */
export const translations = {};

/**
 * `say("Frame {k} of {count}", { k, count })`. The sentence must be a plain string literal.
 * @param {string} sentence @param {Record<string, string | number>} values
 */
export const say = (sentence, values = {}) =>
  (translations[sentence] ?? sentence).replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
