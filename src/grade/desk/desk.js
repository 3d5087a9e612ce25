// @ts-check
// Turns keys and clicks into actions, and runs them one after another so that quick typing is never out of order.

import { openMend, submitMend } from "./mend.js";
import { chooseQuestion, moveQuestion } from "./review.js";
import { actions as scoring, chooseLine, escape, moveFile, moveLine, saveFields, submitRemark } from "./scoring.js";
import { all, draw, go, isDrawing, isField, one, save, say, toggleNames, undo } from "./screen.js";

/** @typedef {() => void | Promise<void>} Task */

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

/** Keys that have no button. Only these repeat when held. @type {Record<string, Task>} */
const moves = {
  j: () => (one("#review") ? moveQuestion : moveLine)(1),
  k: () => (one("#review") ? moveQuestion : moveLine)(-1),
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

/** @param {string} key */
async function press(key) {
  const focused = document.activeElement;
  // It was typed ahead, for a field that has opened since.
  if (isField(focused)) {
    return typeInto(focused, key);
  }
  await saveFields();
  return key in moves ? moves[key]() : activate(all("[data-key]").find((element) => element.dataset.key === key));
}

/** @param {import("./screen.js").Field} field @param {string} key */
function typeInto(field, key) {
  if (!leave(field, key) && key.length === 1) {
    field.setRangeText(key, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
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
  one("[data-start]")?.focus();
  if (key === "Enter" && field.id === "search") {
    void inTurn(() => activate(one("#students tbody:not([hidden]) a")));
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof Element)) {
    return;
  }
  if (key === "Enter" && target instanceof HTMLSelectElement) {
    event.preventDefault();
    one("#remark-dialog [value=save]")?.click();
  }
  if (isField(target) || target.closest("dialog")) {
    if (isField(target) && leave(target, key)) {
      event.preventDefault();
    }
    return;
  }
  const isOwn = key === "Enter" && target.matches("a, button, summary");
  const isBound = key in moves || all("[data-key]").some((element) => element.dataset.key === key);
  if (!isOwn && (isBound || (tasks.length > 0 && key.length === 1))) {
    event.preventDefault();
    if (!event.repeat || key in moves) {
      void inTurn(() => press(key));
    }
  }
});

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : document.body;
  const [control, line] = [target.closest("[data-action], a[href^='#']"), target.closest("#sources .code > li")];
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
    void inTurn(() => (dialog.id === "mend-dialog" ? submitMend : submitRemark)(submitter?.getAttribute("value") ?? "save"));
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
