def init_board():
    return list(range(1, 10))


def print_board(board):
    for row in range(0, 9, 3):
        print("", "  ".join(str(cell) for cell in board[row : row + 3]))


def mark_board(board):
    spot = int(input("please enter spot: "))
    board[spot - 1] = 0


board = init_board()
print_board(board)
for _ in range(9):
    mark_board(board)
    print_board(board)
