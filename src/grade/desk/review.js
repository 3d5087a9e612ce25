// @ts-check
// The review's screen: which question the keys are for.

import { afterDrawing, all, fetchMarkup, one } from "./screen.js";

/** A decided question leaves the screen, so the same position is then the next one. */
let position = 0;

/** @param {number} index */
export async function chooseQuestion(index) {
  const questions = all(".question");
  position = Math.max(0, Math.min(index, questions.length - 1));
  const question = questions[position];
  if (!question) {
    return;
  }
  one(".question.chosen")?.classList.remove("chosen");
  question.classList.add("chosen");
  all("[data-choice]").forEach((choice) => delete choice.dataset.key);
  const choices = [...all("[data-choice]", question), ...all(":scope > header [data-choice]", question.parentElement ?? question)];
  choices.forEach((choice) => (choice.dataset.key = choice.dataset.choice));
  if (question.dataset.source && !one(".pane", question)) {
    const source = await fetchMarkup(`source/${question.dataset.source}`, question.dataset.names);
    question.append(Object.assign(source, { className: "pane scroll", tabIndex: 0 }));
  }
  question.scrollIntoView({ block: "nearest" });
}

/** @param {number} by */
export const moveQuestion = (by) => chooseQuestion(position + by);

afterDrawing.push((isNew) => chooseQuestion(isNew ? 0 : position));
