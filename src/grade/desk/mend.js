// @ts-check
// The editor in which a grader mends a copy of the source.

import { all, ask, draw, one, save, say } from "./screen.js";

const dialog = /** @type {HTMLDialogElement} */ (one("#mend-dialog"));
const editor = /** @type {HTMLTextAreaElement} */ (one("textarea", dialog));
const outcome = /** @type {HTMLElement} */ (one("pre", dialog));
const gutter = /** @type {HTMLElement} */ (one("#gutter"));
let opened = { student: 0, file: 0, before: "" };

/** A compiler's errors go by line. */
function numberLines() {
  gutter.textContent = editor.value.split("\n").map((_, index) => index + 1).join("\n");
  gutter.scrollTop = editor.scrollTop;
}

const mayClose = () => editor.value === opened.before || confirm("Close the editor, and lose what you typed?");

/** @param {HTMLElement} button */
export async function openMend(button) {
  // The key is on the first file's button, but means the file of the chosen line.
  const chosen = button.dataset.key ? one(".code > .chosen") : null;
  const file = /** @type {HTMLElement} */ ((chosen ?? button).closest("section"));
  const [, student, number] = (file.dataset.address ?? "").split("/").map(Number);
  opened = { student, file: number, before: await ask(`mend/${student}/${number}`) };
  one("code", dialog)?.replaceChildren(one("h2", file)?.textContent ?? "");
  [editor.value, outcome.textContent] = [opened.before, ""];
  const linesAbove = chosen ? all("li", file).indexOf(chosen) : 0;
  const caret = editor.value.split("\n", linesAbove + 1).join("\n").length;
  editor.setSelectionRange(caret, caret);
  dialog.showModal();
  editor.scrollTop = (editor.scrollHeight * Math.max(0, linesAbove - 8)) / editor.value.split("\n").length;
  numberLines();
}

/** The editor stays open, with the reason, until the mend can be used. @param {string} choice */
export async function submitMend(choice) {
  if (choice === "cancel" && !mayClose()) {
    return;
  }
  if (choice !== "cancel") {
    outcome.textContent = "Building and running it…";
    const after = choice === "remove" ? null : editor.value;
    await save([{ step: "mend", ...opened, after }]).finally(() => (outcome.textContent = ""));
    opened.before = await ask(`mend/${opened.student}/${opened.file}`);
    await draw();
    outcome.textContent = choice === "save" ? (one("#mend-warning")?.textContent ?? "") : "";
    if (outcome.textContent) {
      say("Saved, but not used", "bad");
      return;
    }
  }
  dialog.close();
}

editor.addEventListener("input", numberLines);
editor.addEventListener("scroll", () => (gutter.scrollTop = editor.scrollTop));
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    one("[value=save]", dialog)?.click();
  }
});
dialog.addEventListener("cancel", (event) => {
  if (!mayClose()) {
    event.preventDefault();
  }
});
