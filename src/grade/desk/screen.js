// @ts-check
// Fetches screens from the desk, which writes all their markup, and sends it changes.

import { maskNames } from "./names.js";

/** @typedef {Record<string, unknown>} Step */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const MOST_UNDONE = 200;
/** In columns. */
const DEEPEST_HANG = 24;

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @param {string} selector @param {ParentNode} within @returns {HTMLElement | null} */
export const one = (selector, within = document) => within.querySelector(selector);

const screen = /** @type {HTMLElement} */ (one("#screen"));
const status = /** @type {HTMLElement} */ (one("#status"));
/** The markup that each part last had, so that only what changed is replaced. @type {Map<string, string>} */
const markup = new Map();
let shownPath = "";
export let isDrawing = false;
/** Each is told whether the screen is another than before. @type {((isNew: boolean) => unknown)[]} */
export const afterDrawing = [];

/** @param {string} text @param {"quiet" | "good" | "bad"} tone */
export function say(text, tone = "quiet") {
  status.textContent = text;
  status.className = tone;
}

/** @param {string} path @param {unknown} [body] */
export async function ask(path, body) {
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The desk has stopped. All that it called saved is kept; start it again and use its new link.");
  });
  const text = await response.text();
  if (!response.ok) {
    throw new Error(text);
  }
  return text;
}

const areNamesHidden = () => localStorage.getItem("hidden") === "yes";

export async function toggleNames() {
  localStorage.setItem("hidden", areNamesHidden() ? "no" : "yes");
  await draw();
}

/** Names also stand in comments, reports and file names. @param {HTMLElement} page */
function hideNames(page) {
  one("#withheld", page)?.removeAttribute("hidden");
  all("[data-private]", page).forEach((element) => element.remove());
  [page, ...all("[data-names]", page)].forEach((owner) => maskNames(owner, owner.dataset.names ?? ""));
  all("[data-alias]", page).forEach((element) => (element.textContent = `Student ${element.dataset.alias}`));
  one("#hide", page)?.lastChild?.replaceWith(" Show names");
}

/** @param {Element | null} element @returns {element is Field} */
export const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** Keeps the place, the focus and anything half typed. @param {HTMLElement} old @param {HTMLElement} part */
function replace(old, part) {
  const scrollers = (/** @type {HTMLElement} */ root) => [root, ...all(".scroll", root)];
  const tops = scrollers(old).map((scroller) => scroller.scrollTop);
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const wasByKeyboard = focused?.matches(":focus-visible");
  const typed = all("input[id], textarea[id]", old).filter(isField).filter((field) => field.value !== field.defaultValue);
  old.replaceWith(part);
  scrollers(part).forEach((scroller, index) => (scroller.scrollTop = tops[index] ?? 0));
  for (const field of typed) {
    const twin = document.getElementById(field.id);
    if (isField(twin)) {
      [twin.defaultValue, twin.value] = [field.defaultValue, field.value];
      twin.dispatchEvent(new Event("input"));
    }
  }
  const twin = focused && wasByKeyboard ? document.getElementById(focused.id) : null;
  (twin ?? (focused && one("[data-start]")))?.focus({ preventScroll: true });
  if (isField(twin) && isField(focused)) {
    twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** The rest of a long line hangs under its start, so that wrapping is not taken for bad indentation. @param {HTMLElement} line */
function hang(line) {
  const indent = Math.min((line.textContent ?? "").search(/[^ ]/), DEEPEST_HANG);
  if (indent > 0) {
    line.style.setProperty("--indent", `${indent}ch`);
  }
}

/** In an element that is not yet on the page. @param {string} path @param {string} [names] Whose it is. */
export async function fetchMarkup(path, names = "") {
  const template = document.createElement("template");
  template.innerHTML = await ask(path);
  const page = template.content.ownerDocument.createElement("div");
  page.dataset.names = names;
  page.append(template.content);
  all(".code > li", page).forEach(hang);
  if (areNamesHidden()) {
    hideNames(page);
  }
  return page;
}

/** Shows the screen that the address names, as it is now. */
export async function draw() {
  const path = /^#(review|student\/\d+)$/.exec(location.hash)?.[1] ?? "list";
  const page = await fetchMarkup(path);
  const isNew = path !== shownPath;
  const changed = all("[data-part]", page).filter((part) => {
    const [before, now] = [markup.get(part.id), part.outerHTML];
    markup.set(part.id, now);
    return before !== now;
  });
  isDrawing = true;
  if (isNew) {
    screen.replaceChildren(...page.childNodes);
    one("[data-start]")?.focus({ preventScroll: true });
  } else {
    changed.forEach((part) => replace(/** @type {HTMLElement} */ (document.getElementById(part.id)), part));
  }
  isDrawing = false;
  shownPath = path;
  document.title = `${one("#bar h1")?.textContent}: desk`;
  await Promise.all(afterDrawing.map((finish) => finish(isNew)));
}

/** @param {string} hash */
export async function go(hash) {
  if (hash !== location.hash) {
    history.pushState(null, "", hash);
  }
  await draw();
}

/** Each start of the desk has its own path, and may number the students differently. */
const UNDO = `undo ${location.pathname}`;
/** @returns {{hash: string, steps: Step[]}[]} */
const undoable = () => JSON.parse(sessionStorage.getItem(UNDO) ?? "[]");

/** Returns once they are on disk. @param {Step[]} steps */
export async function save(steps) {
  if (steps.length === 0) {
    return;
  }
  say("Saving…");
  const undoing = JSON.parse(await ask("change", steps));
  if (undoing.length > 0) {
    sessionStorage.setItem(UNDO, JSON.stringify([...undoable(), { hash: location.hash, steps: undoing }].slice(-MOST_UNDONE)));
  }
  say("Saved", "good");
}

export async function undo() {
  const rest = undoable();
  const last = rest.pop();
  if (!last) {
    say("There is nothing to undo");
    return;
  }
  sessionStorage.setItem(UNDO, JSON.stringify(rest));
  await ask("change", last.steps);
  await go(last.hash);
  say("Undone", "good");
}
