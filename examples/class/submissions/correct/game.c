#include <stdio.h>

int board[3][3];

void initBoard(void) {
    for (int spot = 0; spot < 9; spot++)
        board[spot / 3][spot % 3] = spot + 1;
}

void printBoard(void) {
    for (int row = 0; row < 3; row++)
        printf(" %d  %d  %d\n", board[row][0], board[row][1], board[row][2]);
}

void markBoard(void) {
    int spot = 0;
    for (;;) {
        printf("please enter spot: ");
        if (scanf("%d", &spot) != 1)
            return;
        if (spot >= 1 && spot <= 9 && board[(spot - 1) / 3][(spot - 1) % 3] != 0)
            break;
        printf("invalid entry. please try again\n");
    }
    board[(spot - 1) / 3][(spot - 1) % 3] = 0;
}

int main(void) {
    initBoard();
    printBoard();
    for (int turn = 0; turn < 9; turn++) {
        markBoard();
        printBoard();
    }
    return 0;
}
