// @ts-check
// Finds a student's name in what they wrote, however they spelled it.

/** A shorter word, or number, is too often something else. */
const SHORTEST = 3;
const MASK = "▒▒▒";
/** Elsewhere a word in small letters, such as `board` or `max`, is code or the desk's own. */
const PROSE = ".comment, .string, .file h2, #report";

/** A name ends with its word, at a hump of `camelCase`, or anywhere in a script that has no capitals. */
const HUMP = String.raw`(?<=\p{Ll}\p{M}{0,3})(?=\p{Lu})`;
const START = String.raw`(?:(?<![\p{L}\p{M}])|${HUMP}|(?=\p{Lo}))`;
const END = String.raw`(?:(?![\p{L}\p{M}])|${HUMP}|(?<=\p{Lo}))`;

/** @param {string} text */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
/** In either case, with or without accents. @param {string} word */
const spellings = (word) => Array.from(word, (letter) => `[${letter}${letter.toUpperCase()}]\\p{M}*`).join("");

/** @param {HTMLElement} owner @param {string} names The id, and then the name. */
export function maskNames(owner, names) {
  const words = fold(names).split(/[^\p{L}\p{N}]+/u).filter((word) => word.length >= SHORTEST || /\p{L}/u.test(word));
  if (words.length === 0) {
    return;
  }
  const word = `(?:${[...words].sort((a, b) => b.length - a.length).map(spellings).join("|")})`;
  const name = new RegExp(`${START}${word}(?:[ _.,'’-]{0,2}${word}){0,4}${END}`, "gu");
  const texts = document.createTreeWalker(owner, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { nodeValue, parentElement } = texts.currentNode;
    const isName = (/** @type {string} */ found) => {
      const [plain, isCapital] = [fold(found), /^\p{Lu}/u.test(found)];
      if (/\p{Lo}/u.test(found) || !words.includes(plain)) {
        return true;
      }
      return plain.length < SHORTEST ? isCapital && plain.length > 1 : isCapital || plain === words[0] || parentElement?.closest(PROSE);
    };
    // What is in a field would be saved with the mask.
    if (nodeValue && !parentElement?.closest("textarea, kbd")) {
      texts.currentNode.nodeValue = nodeValue.normalize("NFD").replace(name, (found) => (isName(found) ? MASK : found)).normalize();
    }
  }
}
