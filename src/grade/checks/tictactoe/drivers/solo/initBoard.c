/* Calls initBoard alone. The argument says what to report: "numbers" or "order". */
#include <stdio.h>
#include <string.h>

extern int board[3][3];
void initBoard(void);

int main(int count, char **words) {
    int cell, rising = 0;
    initBoard();
    if (count > 1 && !strcmp(words[1], "order")) {
        for (cell = 1; cell < 9; cell++)
            rising += board[cell / 3][cell % 3] == board[(cell - 1) / 3][(cell - 1) % 3] + 1;
        printf("Cells that hold one more than the cell before: %d\n", rising);
        return 0;
    }
    printf("After initBoard, the board holds:");
    for (cell = 0; cell < 9; cell++) printf(" %d", board[cell / 3][cell % 3]);
    printf("\n");
    return 0;
}
