import java.util.Scanner;

public class Solo {
    static int[] board = {1, 2, 3, 4, 5, 6, 7, 8, 9};

    static void show() {
        for (int row = 0; row < 9; row += 3)
            System.out.println(" " + board[row] + "  " + board[row + 1] + "  " + board[row + 2]);
    }

    public static void main(String[] args) throws Exception {
        Scanner keyboard = new Scanner(System.in);
        int moves = 0;
        System.out.println("Welcome");
        show();
        while (moves < 9) {
            System.out.print("please enter spot: ");
            int spot = keyboard.nextInt();
            if (spot < 1 || spot > 9 || board[spot - 1] == 0) {
                System.out.println("Try again.");
                continue;
            }
            board[spot - 1] = 0;
            moves++;
            show();
        }
    }
}
