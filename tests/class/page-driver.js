// Appended to report.html by page.rs. Uses the page as a person would, and writes down what it shows.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const visible = (selector) => all(selector).filter((element) => element.checkVisibility());
const students = () => visible("[aria-controls]").map((button) => button.textContent);
const box = document.getElementById("search");

function sortBy(heading) {
  all("thead button").find((button) => button.textContent === heading).click();
  return students();
}

function searchFor(words) {
  box.value = words;
  box.dispatchEvent(new Event("input"));
  return students();
}

const seen = { injected: all(".injected").length, links: all("[src], [href]").length, byBug: {}, details: {} };
seen.byScore = sortBy("Score");
seen.byScoreAgain = sortBy("Score");
seen.byName = sortBy("Student");
document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
seen.focusAfterSlash = document.activeElement.id;
seen.searches = Object.fromEntries(["zoe", "FAIL s1", "nobody"].map((words) => [words, searchFor(words)]));
for (const bug of all(".bugs button")) {
  bug.click();
  seen.byBug[bug.querySelector("span").textContent] = students();
}
searchFor("");
seen.openBeforeAndAfter = [visible(".detail").length];
for (const button of all("[aria-controls]")) {
  button.click();
  seen.details[button.textContent] = button.closest("tbody").querySelector(".detail").textContent;
}
seen.openBeforeAndAfter.push(visible(".detail").length);
seen.bars = texts(".bars b");
seen.board = all("td", all("article.bad .board")[0]).map((cell) => cell.textContent);
