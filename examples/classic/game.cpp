#include <iostream>
#include <string>
using namespace std;

string board = "123456789";
int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};

void show() {
    for (int row = 0; row < 9; row += 3) {
        if (row > 0) cout << "-----" << endl;
        cout << board[row] << "|" << board[row + 1] << "|" << board[row + 2] << endl;
    }
}

bool won(char mark) {
    for (int i = 0; i < 8; i++)
        if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark) return true;
    return false;
}

int main() {
    char mark = 'X';
    int moves = 0, spot;
    cout << "Welcome" << endl;
    show();
    while (moves < 9) {
        cout << mark << ", choose a spot: ";
        if (!(cin >> spot)) return 1;
        if (spot < 1 || spot > 9 || board[spot - 1] > '9') {
            cout << "Try again." << endl;
            continue;
        }
        board[spot - 1] = mark;
        moves++;
        show();
        if (won(mark)) {
            cout << mark << " wins!" << endl;
            return 0;
        }
        mark = mark == 'X' ? 'O' : 'X';
    }
    cout << "It is a draw." << endl;
}
