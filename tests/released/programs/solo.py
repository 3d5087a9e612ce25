def init_board():
    return list(range(1, 10))


def print_board(board):
    for row in range(0, 9, 3):
        print("", "  ".join(str(cell) for cell in board[row : row + 3]))


def mark_board(board):
    while True:
        try:
            entry = input("please enter spot: ").strip()
        except EOFError:
            raise SystemExit
        if entry.isdigit() and 1 <= int(entry) <= 9 and board[int(entry) - 1] != 0:
            board[int(entry) - 1] = 0
            return
        print("invalid entry. please try again")


board = init_board()
print_board(board)
for _ in range(9):
    mark_board(board)
    print_board(board)
