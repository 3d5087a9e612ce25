/* Calls printBoard alone, and reads the digits that it prints, whatever is drawn around them.
   The argument says what to report: "numbers" or "rows". */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

extern int board[3][3];
void printBoard(void);

int main(int count, char **words) {
    const int wants_rows = count > 1 && !strcmp(words[1], "rows"), screen = dup(1);
    FILE *printed = fopen("printed.txt", "w+");
    char line[1000], digits[1000], *at;
    int cell, length;
    for (cell = 0; cell < 9; cell++) board[cell / 3][cell % 3] = "276951438"[cell] - '0';
    dup2(fileno(printed), 1);
    printBoard();
    fflush(stdout);
    dup2(screen, 1);
    rewind(printed);

    printf(wants_rows ? "How many numbers printBoard puts on each line:" : "A shuffled board is printed as:");
    while (fgets(line, sizeof line, printed)) {
        for (length = 0, at = line; *at; at++) {
            /* A colour code has digits too. */
            if (*at == '\033') at += strspn(at + 1, "[;0123456789");
            else if (*at >= '0' && *at <= '9') digits[length++] = *at;
        }
        /* A heading may count the turns. */
        if (length == 0 || (length < 3 && strpbrk(line, "aeiou"))) continue;
        if (wants_rows) printf(" %d", length);
        else for (cell = 0; cell < length; cell++) printf(" %c", digits[cell]);
    }
    printf("\n");
    return 0;
}
