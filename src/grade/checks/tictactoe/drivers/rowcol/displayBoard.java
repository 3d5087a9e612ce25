// Calls displayBoard alone, and reads the marks that it prints, whatever is drawn around them.
class Driver {
    public static void main(String[] words) throws Exception {
        java.io.PrintStream screen = System.out;
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        Solution.displayBoard(new char[][] {{'X', 'X', 'O'}, {'O', 'O', 'X'}, {'X', 'X', 'O'}});
        screen.print("displayBoard shows XXO/OOX/XXO with this many X and O on each line:");
        String order = "";
        for (String line : printed.toString().replaceAll("\033\\[[0-9;]*.", "").toUpperCase().split("\n")) {
            String marks = line.replaceAll("[A-Z]*[A-NP-WYZ][A-Z]+|[A-Z]+[A-NP-WYZ]|[^XO]", "");
            if (marks.length() < 2) continue;
            screen.print(" " + marks.length());
            order += marks;
        }
        screen.print("\nCounting from 1, the X are the marks:");
        for (int mark = 0; mark < order.length(); mark++) if (order.charAt(mark) == 'X') screen.print(" " + (mark + 1));
        screen.println();
    }
}
