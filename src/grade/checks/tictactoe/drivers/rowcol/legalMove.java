// Calls legalMove alone, with an X at 0,1 and an O at 2,1, on each row,column that is given as an argument.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        for (String move : words) {
            char[][] board = {{' ', 'X', ' '}, {' ', ' ', ' '}, {' ', 'O', ' '}};
            int row = Integer.parseInt(move.split(",")[0]), column = Integer.parseInt(move.split(",")[1]);
            screen.println("legalMove(" + row + ", " + column + ") returns " + Solution.legalMove(row, column, board));
        }
    }
}
