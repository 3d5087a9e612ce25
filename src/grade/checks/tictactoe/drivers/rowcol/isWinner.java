// Calls isWinner alone on each board that is given as an argument, row by row, with a dot for a space.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        for (String rows : words) {
            String[] row = rows.replace('.', ' ').split("/");
            char[][] board = {row[0].toCharArray(), row[1].toCharArray(), row[2].toCharArray()};
            screen.println("isWinner(" + rows + ") returns " + Solution.isWinner(board));
        }
    }
}
