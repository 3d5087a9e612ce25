import java.util.Scanner;

public class Game {
    static char[] board = "123456789".toCharArray();
    static int[][] lines = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};

    static void show() {
        for (int row = 0; row < 9; row += 3) {
            if (row > 0) System.out.println("-----");
            System.out.println(board[row] + "|" + board[row + 1] + "|" + board[row + 2]);
        }
    }

    static boolean won(char mark) {
        for (int i = 0; i < 8; i++)
            if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark) return true;
        return false;
    }

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        char mark = 'X';
        int moves = 0;
        System.out.println("Welcome");
        show();
        while (moves < 9) {
            System.out.print(mark + ", choose a spot: ");
            int spot = keyboard.nextInt();
            if (spot < 1 || spot > 9 || board[spot - 1] > '9') {
                System.out.println("Try again.");
                continue;
            }
            board[spot - 1] = mark;
            moves++;
            show();
            if (won(mark)) {
                System.out.println(mark + " wins!");
                return;
            }
            mark = mark == 'X' ? 'O' : 'X';
        }
        System.out.println("It is a draw.");
    }
}
