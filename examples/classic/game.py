board = list("123456789")
lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def show():
    print("\n-----\n".join("|".join(board[row : row + 3]) for row in (0, 3, 6)))


def won(mark):
    return any(board[a] == board[b] == board[c] == mark for a, b, c in lines)


mark = "X"
moves = 0
print("Welcome")
show()
while moves < 9:
    spot = int(input(mark + ", choose a spot: "))
    if spot < 1 or spot > 9 or board[spot - 1] > "9":
        print("Try again.")
        continue
    board[spot - 1] = mark
    moves += 1
    show()
    if won(mark):
        print(mark + " wins!")
        break
    mark = "O" if mark == "X" else "X"
else:
    print("It is a draw.")
