/* A game unlike the built-in handouts: O starts, and a move is a letter and a digit. */
#include <stdio.h>
#include <string.h>

static char cells[] = "         ";

static void show(void) {
    puts("   1   2   3");
    for (int row = 0; row < 3; row++)
        printf("%c  %c | %c | %c\n", 'A' + row, cells[3 * row], cells[3 * row + 1], cells[3 * row + 2]);
}

static int has_a_line(char mark) {
    const char *lines[] = {"012", "345", "678", "036", "147", "258", "048", "246"};
    for (int i = 0; i < 8; i++)
        if (cells[lines[i][0] - '0'] == mark && cells[lines[i][1] - '0'] == mark && cells[lines[i][2] - '0'] == mark)
            return 1;
    return 0;
}

int main(void) {
    char entry[80], mark = 'O';
    show();
    while (printf("%c to move: ", mark), fgets(entry, sizeof entry, stdin)) {
        int row = entry[0] - 'A', column = entry[1] - '1';
        if (row < 0 || row > 2 || column < 0 || column > 2 || cells[3 * row + column] != ' ') {
            puts("Not there.");
            continue;
        }
        cells[3 * row + column] = mark;
        show();
        if (has_a_line(mark))
            return printf("%c has won.\n", mark), 0;
        if (!strchr(cells, ' '))
            return puts("It is a draw."), 0;
        mark = mark == 'X' ? 'O' : 'X';
    }
    return 0;
}
