// Calls createBoard alone.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        int spaces = 0;
        screen.print("The lengths of the rows that createBoard makes:");
        for (char[] row : Solution.createBoard()) {
            screen.print(" " + row.length);
            for (char cell : row) if (cell == ' ') spaces++;
        }
        screen.println("\nCells that hold a space: " + spaces);
    }
}
