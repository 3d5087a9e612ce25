# A student's program that follows the rowcol handout.
print("Instructions: Fill in a complete row, column or\ndiagonal with either X's or O's to win")
print("Recall that array indices start at 0!")
cells = [" "] * 9
lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
def draw():
    print("\n----------\n".join("{} | {} | {}".format(*cells[at:at + 3]) for at in (0, 3, 6)))
draw()
for turn in range(9):
    mark = "XO"[turn % 2]
    while True:
        words = input(f"Player {mark}--> Enter a row and column: ").split()
        if len(words) == 1:
            words += input().split()
        if len(words) == 2 and set(words) <= set("012") and cells[int(words[0]) * 3 + int(words[1])] == " ":
            break
    cells[int(words[0]) * 3 + int(words[1])] = mark
    draw()
    if any(all(cells[at] == mark for at in line) for line in lines):
        print(f"Game over!\nCongratulations player {mark}, you won!!!")
        break
else:
    print("Game over!\nThere was a tie")
