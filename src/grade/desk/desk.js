// @ts-check
// Turns keys and clicks into actions, and runs them one after another so that quick typing is never out of order.

import { openMend, submitMend } from "./mend.js";
import { chooseQuestion, moveQuestion } from "./review.js";
import { actions as scoring, chooseLine, escape, moveFile, moveLine, saveFields, submitRemark } from "./scoring.js";
import { all, draw, go, isDrawing, isField, one, save, say, toggleNames, undo } from "./screen.js";
import { pickFrom, tab, typeInto } from "./typing.js";

/** @typedef {(() => void | Promise<void>) & {isKey?: boolean}} Task */

/** Besides letters, these may be meant for a field that has yet to open. */
const TYPING_KEYS = new Set(["Tab", "Backspace", "Enter", "Escape"]);
const CONTROLS = "[data-action], a[href^='#']";

/** @type {Record<string, (element: HTMLElement) => void | Promise<void>>} */
const actions = {
  ...scoring,
  undo,
  mend: openMend,
  hide: toggleNames,
  help: () => /** @type {HTMLDialogElement} */ (one("#keys")).showModal(),
  async steps(button) {
    await save(JSON.parse(button.dataset.steps ?? "[]"));
    await draw();
  },
};

/** @param {number} by */
function moveInList(by) {
  const links = all("#students tbody:not([hidden]) a");
  const now = links.findIndex((link) => link === document.activeElement);
  links[now < 0 ? 0 : now + by]?.focus();
}

/** @param {number} by */
const move = (by) => (one("#review") ? moveQuestion : one("#list") ? moveInList : moveLine)(by);

/** Keys that have no button. Only these repeat when held. @type {Record<string, Task>} */
const moves = {
  j: () => move(1),
  k: () => move(-1),
  async "/"() {
    await (one("#search") ?? go("#list"));
    await activate(one("#search"));
  },
  "]": () => moveFile(1),
  "[": () => moveFile(-1),
  Escape: escape,
};

/** @type {Task[]} */
const tasks = [];

/** @param {Task} task */
async function inTurn(task) {
  if (tasks.push(task) > 1) {
    return;
  }
  document.body.ariaBusy = "true";
  try {
    for (; tasks.length > 0; tasks.shift()) {
      await tasks[0]();
    }
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), "bad");
    if (!one("dialog[open]")) {
      await draw().catch(() => {});
    }
    // What was typed ahead counted on this having worked.
    tasks.length = 0;
  }
  document.body.ariaBusy = "false";
}

/** @param {HTMLElement | undefined | null} element */
async function activate(element) {
  if (isField(element ?? null)) {
    element?.focus();
    if (element instanceof HTMLInputElement) {
      element.select();
    } else if (element instanceof HTMLTextAreaElement) {
      element.selectionStart = element.value.length;
    }
  } else if (element?.dataset.action) {
    await actions[element.dataset.action](element);
  } else if (element?.hasAttribute("href")) {
    await go(element.getAttribute("href") ?? "");
  }
}

/** @param {Element} dialog @param {string} choice */
const submit = (dialog, choice) => (dialog.id === "mend-dialog" ? submitMend : submitRemark)(choice);

/** If it was typed ahead, a field or a dialog may have opened since. @param {string} key */
async function press(key) {
  const [focused, dialog] = [/** @type {HTMLElement} */ (document.activeElement), one("dialog[open]")];
  if (key === "Tab" || key === "Shift+Tab") {
    return tab(key === "Tab" ? 1 : -1);
  }
  if (dialog instanceof HTMLDialogElement) {
    return pressInDialog(dialog, focused, key);
  }
  if (key === "Enter" && focused.id === "search") {
    return activate(one("#students tbody:not([hidden]) a"));
  }
  if (isField(focused)) {
    return leave(focused, key) ? undefined : typeInto(focused, key);
  }
  dismissComplaint();
  await saveFields();
  if (key === "Enter" && focused.matches("a, button, summary")) {
    return focused.matches(CONTROLS) ? activate(focused) : focused.click();
  }
  return key in moves ? moves[key]() : activate(all("[data-key]").find((element) => element.dataset.key === key));
}

/** @param {HTMLDialogElement} dialog @param {HTMLElement} focused @param {string} key */
async function pressInDialog(dialog, focused, key) {
  if (key === "Escape" || (key === "Enter" && !(focused instanceof HTMLTextAreaElement))) {
    const choice = key === "Escape" ? "cancel" : focused instanceof HTMLButtonElement ? focused.value : "save";
    if (choice === "save" && !dialog.querySelector("form")?.reportValidity()) {
      throw new Error("The remark is not saved yet");
    }
    await (dialog.id === "keys" ? dialog.close() : submit(dialog, choice));
  } else if (isField(focused)) {
    typeInto(focused, key);
  } else if (focused instanceof HTMLSelectElement) {
    pickFrom(focused, key);
  }
}

/** Whether the key ends the typing. Leaving a field saves it. @param {import("./screen.js").Field} field @param {string} key */
function leave(field, key) {
  const isLine = field instanceof HTMLInputElement;
  if (field.closest("dialog") || !(key === "Escape" || (key === "Enter" && isLine))) {
    return false;
  }
  if (key === "Escape" && isLine && field.dataset.column) {
    field.value = field.defaultValue;
  }
  dismissComplaint();
  one("[data-start]")?.focus();
  return true;
}

function dismissComplaint() {
  if (one("#status.bad")) {
    say("");
  }
}

/** Whether what is still being done may change where the key goes. @param {string} key @param {Element} target */
function mustWait(key, target) {
  const isSettled = target.closest("#mend-dialog") || (isField(target) && !target.closest("dialog"));
  const isBehind = isSettled ? tasks.some((task) => task.isKey) : tasks.length > 0;
  return isBehind && (key.length === 1 || TYPING_KEYS.has(key));
}

/** @param {string} key @param {Element} target */
function isCommand(key, target) {
  if (isField(target) || target.closest("dialog")) {
    return key === "Enter" && target.matches("#search, select");
  }
  const isOwn = key === "Enter" && target.matches("a, button, summary");
  return !isOwn && (key in moves || all("[data-key]").some((element) => element.dataset.key === key));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof Element)) {
    return;
  }
  if (mustWait(key, target) || isCommand(key, target)) {
    event.preventDefault();
    if (!event.repeat || key in moves) {
      void inTurn(Object.assign(() => press(key === "Tab" && event.shiftKey ? "Shift+Tab" : key), { isKey: true }));
    }
  } else if (isField(target) && leave(target, key)) {
    event.preventDefault();
  }
  // Before page.js, which would take "/" out of its turn.
}, true);

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : document.body;
  const [control, line] = [target.closest(CONTROLS), target.closest("#sources .code > li")];
  if (control instanceof HTMLElement && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    // After a click, Enter should go on to the next student and not press this again.
    if (event.detail > 0) {
      one("[data-start]")?.focus({ preventScroll: true });
    }
    // Saving a field first may draw the control anew.
    void inTurn(() => saveFields().then(() => activate(document.getElementById(control.id) ?? control)));
  } else if (line) {
    chooseLine(line.matches(".chosen") ? null : line);
  } else if (target.closest(".question:not(.chosen)")) {
    void inTurn(() => chooseQuestion(all(".question").findIndex((question) => question.contains(target))));
  }
});

document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  const dialog = target instanceof Element ? target.closest("#remark-dialog, #mend-dialog") : null;
  if (dialog) {
    event.preventDefault();
    void inTurn(() => submit(dialog, submitter?.getAttribute("value") ?? "save"));
  }
});
// A closed dialog hands the focus to the button that opened it, where Enter would open it again.
document.addEventListener("close", () => document.activeElement?.closest("dialog[open], input, textarea") ?? one("[data-start]")?.focus(), true);
document.addEventListener("focusout", ({ target }) => {
  if (!isDrawing && target instanceof HTMLElement && target.dataset.column) {
    void inTurn(saveFields);
  }
});
window.addEventListener("beforeunload", (event) => {
  if (tasks.length > 0 || all("[data-column]").filter(isField).some((field) => field.value !== field.defaultValue)) {
    event.preventDefault();
  }
});
window.addEventListener("popstate", () => inTurn(() => saveFields().then(draw)));
// Files may have been edited in another window.
window.addEventListener("focus", () => inTurn(() => (one("dialog[open]") ? undefined : draw())));
void inTurn(draw);
