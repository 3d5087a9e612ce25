// @ts-check
// A student's screen: the chosen line, remarks, and the fields for points and feedback.

import { afterDrawing, all, draw, go, isField, one, save, say } from "./screen.js";

/** @typedef {{file: string, line: number}} Place */
/** @typedef {{text: string, item: string | null, deduction: number}} Remark */

/** The next remark chosen is to be edited, not given. */
let isEditing = false;

const student = () => Number(one("#student")?.dataset.student);
/** @param {HTMLElement} button @returns {(Place | null)[]} */
const usesOf = (button) => JSON.parse(button.dataset.uses ?? "[]");
/** @param {HTMLElement} button @returns {Remark} */
const remarkOf = (button) => JSON.parse(button.dataset.remark ?? "null");

/** @returns {Place | null} */
function chosenPlace() {
  const line = one(".code > .chosen");
  const file = line?.closest("section")?.dataset.path;
  return line?.parentElement && file ? { file, line: Array.from(line.parentElement.children).indexOf(line) + 1 } : null;
}

/** @param {Element | null | undefined} line */
export function chooseLine(line) {
  one(".code > .chosen")?.classList.remove("chosen");
  line?.classList.add("chosen");
  line?.scrollIntoView({ block: "nearest" });
}

/** From the first line in view, if the chosen one is not. @param {number} by */
export function moveLine(by) {
  const [lines, pane] = [all("#sources .code > li"), one("#sources")?.getBoundingClientRect()];
  const isInView = (/** @type {HTMLElement} */ line) => {
    const { top, bottom } = line.getBoundingClientRect();
    const header = line.closest("section")?.firstElementChild?.getBoundingClientRect();
    return bottom > (header?.bottom ?? 0) && top < (pane?.bottom ?? 0);
  };
  const now = lines.findIndex((line) => line.matches(".chosen") && isInView(line));
  chooseLine(now < 0 ? lines.find(isInView) : (lines[now + by] ?? lines[now]));
}

/** @param {number} by */
export function moveFile(by) {
  const [files, top] = [all("#sources .file"), one("#sources")?.getBoundingClientRect().top ?? 0];
  const chosen = files.findIndex((file) => one(".chosen", file));
  const now = chosen < 0 ? files.findIndex((file) => file.getBoundingClientRect().bottom > top + 2) : chosen;
  files[now + by]?.scrollIntoView();
  chooseLine(one("li", files[now + by] ?? files[now] ?? document.head));
}

export function escape() {
  isEditing = false;
  chooseLine(null);
  one(".enlarged")?.classList.remove("enlarged");
  one("[data-start]")?.focus();
  say("");
}

/** Puts each remark that is on a line under that line. */
function annotate() {
  isEditing = false;
  all(".annotation").forEach((annotation) => annotation.remove());
  for (const button of all("[data-remark]")) {
    const { text, deduction } = remarkOf(button);
    for (const place of usesOf(button)) {
      const file = all("#sources .file").find((shown) => shown.dataset.path === place?.file);
      const textContent = deduction > 0 ? `${text} (−${deduction})` : text;
      const annotation = Object.assign(document.createElement("div"), { className: "annotation", textContent });
      one(`li:nth-child(${place?.line ?? 0})`, file ?? document.head)?.append(annotation);
    }
  }
}
afterDrawing.push(annotate);

/** @param {number} remark @param {Place | null} place @param {boolean} isGiven */
const give = (remark, place, isGiven) => ({ step: "give", student: student(), remark, place, is_given: isGiven });

/** On the chosen line, or else on the student as a whole. @param {HTMLElement} button */
async function toggleRemark(button) {
  const [number, uses, place] = [Number(button.dataset.number), usesOf(button), chosenPlace()];
  const had = uses.filter((use) => !place || (use?.file === place.file && use.line === place.line));
  await save(had.length > 0 ? had.map((use) => give(number, use, false)) : [give(number, place, true)]);
  await draw();
}

/** @type {{number: number, before: Remark | null, uses: (Place | null)[]}} */
let inDialog = { number: 0, before: null, uses: [] };
/** What a new remark comes off at first: the same as the last one. @type {string | undefined} */
let lastItem;

/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (one(`#remark-dialog [name=${name}]`));

/** @param {HTMLElement} button The remark's, or the one that adds a remark. */
function openDialog(button) {
  const before = /** @type {Remark | null} */ (remarkOf(button));
  inDialog = { number: Number(button.dataset.number), before, uses: usesOf(button) };
  const [students, place] = [Number(button.dataset.students), chosenPlace()];
  const title = before
    ? `Change this remark for ${students === 1 ? "the student who has" : `the ${students} students who have`} it`
    : `A new remark, ${place ? `on line ${place.line}` : "for this student"}`;
  one("#remark-title")?.replaceChildren(title);
  control("text").value = before?.text ?? "";
  control("deduction").value = before ? String(before.deduction) : "";
  control("item").value = before ? (before.item ?? "") : (lastItem ?? control("item").value);
  control("delete").hidden = !before;
  /** @type {HTMLDialogElement} */ (one("#remark-dialog")).showModal();
  control("text").select();
}

/** The dialog stays open if this fails, so that nothing typed is lost. @param {string} choice */
export async function submitRemark(choice) {
  const { number, before, uses } = inDialog;
  if (choice === "delete") {
    await save([...uses.map((use) => give(number, use, false)), { step: "remark", number, before, after: null }]);
  } else if (choice === "save") {
    const deduction = Number(control("deduction").value.replace(",", "."));
    lastItem = control("item").value;
    const after = { text: control("text").value.trim(), item: lastItem || null, deduction };
    await save([{ step: "remark", number, before, after }, ...(before ? [] : [give(number, chosenPlace(), true)])]);
  }
  /** @type {HTMLDialogElement} */ (one("#remark-dialog")).close();
  one("[data-start]")?.focus();
  await draw();
}

/** Saves every field that was typed in, with what it held before, so that another's change is not overwritten. */
export async function saveFields() {
  const fields = all("[data-column]").filter(isField).filter((field) => field.value !== field.defaultValue);
  for (const { id, value: after, defaultValue: before, dataset } of fields) {
    const field = /** @type {import("./screen.js").Field} */ (document.getElementById(id));
    try {
      field.defaultValue = after;
      await save([{ step: "cell", student: student(), column: dataset.column, before, after }]);
    } catch (error) {
      await draw().catch(() => {});
      const twin = /** @type {import("./screen.js").Field} */ (document.getElementById(id));
      const now = twin === field ? before : twin.defaultValue;
      const isText = twin instanceof HTMLTextAreaElement;
      [twin.defaultValue, twin.value] = [now, isText && now !== before ? `${now}\n${after}`.trim() : after];
      twin.focus();
      const choice = isText
        ? "Yours now follows it in the field, and Esc saves both"
        : `It is now ${now || "empty"}. Enter saves yours instead, and Esc drops it`;
      throw now === before ? error : new Error(`${dataset.column} was changed elsewhere. ${choice}`);
    }
  }
  if (fields.length > 0) {
    await draw();
  }
}

/** @type {Record<string, (element: HTMLElement) => void | Promise<void>>} */
export const actions = {
  remark: (button) => (isEditing ? openDialog(button) : toggleRemark(button)),
  add: openDialog,
  edit() {
    isEditing = true;
    say("Press the key of the remark to edit, or click it");
  },
  async finish(button) {
    const missing = one("[data-is-missing]");
    if (missing instanceof HTMLInputElement) {
      missing.value = "0";
      missing.focus();
      missing.select();
      throw new Error("No report was handed in. Enter gives it 0, or type its points");
    }
    await save(JSON.parse(button.dataset.steps ?? "[]"));
    await go(one("#next")?.getAttribute("href") ?? (one("#questions") ? "#review" : "#list"));
  },
  line(button) {
    chooseLine(one(`li:nth-child(${button.dataset.line})`, button.closest("section") ?? document.head));
    one("[data-start]")?.focus();
  },
  pdf(button) {
    one("iframe", button.parentElement ?? document.head)?.focus();
    say("The PDF has the keys now. Shift+Tab, twice, takes them back");
    // They come back to this button, where Enter would hand them over again.
    const resume = () => (document.activeElement === button ? escape() : say(""));
    window.addEventListener("focus", () => setTimeout(resume), { once: true });
  },
  enlarge(button) {
    const [pane, was] = [button.closest("section"), one(".enlarged")];
    was?.classList.remove("enlarged");
    pane?.classList.toggle("enlarged", pane !== was);
    (pane === was ? one("[data-start]") : pane)?.focus();
  },
};
