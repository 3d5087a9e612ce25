/* Calls markBoard alone on a new board, as often as the argument says. Its prompts are not shown. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern int board[3][3];
void markBoard(void);

int main(int count, char **words) {
    const int screen = dup(1), calls = count > 1 ? atoi(words[1]) : 1;
    int cell, call;
    for (cell = 0; cell < 9; cell++) board[cell / 3][cell % 3] = cell + 1;
    dup2(fileno(fopen("prompts.txt", "w")), 1);
    dup2(1, 2);
    for (call = 0; call < calls; call++) markBoard();
    fflush(stdout);
    dup2(screen, 1);
    printf("After markBoard, the board holds:");
    for (cell = 0; cell < 9; cell++) printf(" %d", board[cell / 3][cell % 3]);
    printf("\n");
    return 0;
}
