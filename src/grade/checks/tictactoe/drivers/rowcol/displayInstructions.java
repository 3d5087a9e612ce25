// Calls displayInstructions alone. Its wording is compared in the games.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        Solution.displayInstructions();
        screen.println("displayInstructions prints something: " + !printed.toString().trim().isEmpty());
    }
}
