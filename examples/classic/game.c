#include <stdio.h>

char board[9] = "123456789";
int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};

void show(void) {
    for (int row = 0; row < 9; row += 3) {
        if (row > 0) printf("-----\n");
        printf("%c|%c|%c\n", board[row], board[row + 1], board[row + 2]);
    }
}

int won(char mark) {
    for (int i = 0; i < 8; i++)
        if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark) return 1;
    return 0;
}

int main(void) {
    char mark = 'X';
    int moves = 0, spot;
    printf("Welcome\n");
    show();
    while (moves < 9) {
        printf("%c, choose a spot: ", mark);
        if (scanf("%d", &spot) != 1) return 1;
        if (spot < 1 || spot > 9 || board[spot - 1] > '9') {
            printf("Try again.\n");
            continue;
        }
        board[spot - 1] = mark;
        moves++;
        show();
        if (won(mark)) {
            printf("%c wins!\n", mark);
            return 0;
        }
        mark = mark == 'X' ? 'O' : 'X';
    }
    printf("It is a draw.\n");
    return 0;
}
