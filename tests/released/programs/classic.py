board = list("123456789")
lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def show():
    print("\n-----\n".join("|".join(board[row : row + 3]) for row in (0, 3, 6)))


def ask(mark):
    while True:
        try:
            entry = input(f"Player {mark}, choose a spot (1-9): ")
        except EOFError:
            raise SystemExit
        if entry.isdigit() and entry in board:
            return int(entry) - 1
        print("Try again.")


show()
for mark in "XOXOXOXOX":
    board[ask(mark)] = mark
    show()
    if any(board[a] == board[b] == board[c] for a, b, c in lines):
        print(f"Player {mark} wins!")
        break
else:
    print("It's a draw!")
