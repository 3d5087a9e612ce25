// Calls updateBoard alone.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        char[][] board = {{' ', ' ', ' '}, {' ', ' ', ' '}, {' ', ' ', ' '}};
        Solution.updateBoard(0, 2, 'X', board);
        Solution.updateBoard(2, 1, 'O', board);
        for (char mark : new char[] {'X', 'O'}) {
            screen.print("After X at the top right and O at the bottom middle, the row and column of " + mark + ":");
            for (int cell = 0; cell < 9; cell++) if (board[cell / 3][cell % 3] == mark) screen.print(" " + cell / 3 + " " + cell % 3);
            screen.println();
        }
    }
}
