const readline = require("readline");

const board = [..."123456789"];
const lines = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const keyboard = readline.createInterface({ input: process.stdin, output: process.stdout });
let mark = "X";
let moves = 0;

function show() {
  console.log([0, 3, 6].map((row) => board.slice(row, row + 3).join("|")).join("\n-----\n"));
}

function won(mark) {
  return lines.some((line) => line.every((cell) => board[cell] === mark));
}

function ask() {
  keyboard.question(mark + ", choose a spot: ", play);
}

function play(answer) {
  const spot = Number(answer);
  if (spot < 1 || spot > 9 || !(board[spot - 1] <= "9")) {
    console.log("Try again.");
    return ask();
  }
  board[spot - 1] = mark;
  moves++;
  show();
  if (won(mark)) {
    console.log(mark + " wins!");
    return keyboard.close();
  }
  mark = mark === "X" ? "O" : "X";
  if (moves < 9) return ask();
  console.log("It is a draw.");
  keyboard.close();
}

console.log("Welcome");
show();
ask();
