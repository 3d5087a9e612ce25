use super::Grammar::*;
use super::*;

fn find(grammar: Grammar, text: &str, name: &str) -> Option<Function> {
    Syntax::parse(grammar, text).unwrap().functions().into_iter().find(|function| function.name == name)
}

#[test]
fn only_a_body_defines_a_function() {
    for (grammar, text, is_defined) in [
        (C, "void mark( void )\n{ }", true),
        (C, "void mark(void); int main() { mark(); }", false),
        (C, "/* void mark() { } */ // mark() {", false),
        (C, "char *s = \"mark() {\"; void remark() {}", false),
        (C, "#if 0\nvoid mark() {}\n#endif", false),
        (C, "int main() { if (mark()) { } }", false),
        (C, "char c = '\"'; void mark() {} char d = '\"';", true),
        (C, "mark() { puts(\"\"); }", true),
        (C, "mark(void) { puts(\"\"); }", true),
        (C, "int mark(a) int a; { return a; }", true),
        (C, "char **mark(int (*b)[3]) { return 0; }", true),
        (Cpp, "auto mark() -> void {}", true),
        (Cpp, "template <class T> const T& Board::mark(T& a) const noexcept { return a; }", true),
        (Cpp, "auto s = R\"(\nvoid mark() {}\n)\";", false),
        (Java, "class A { static void mark(char[][] b) throws IOException {} }", true),
        (Java, "class A { void f() { if (a) { g(); }\n static void mark() { g(); } }", true),
        (Python, "def mark():\n  pass", true),
        (Python, "'''\ndef mark():\n'''\n# def mark()", false),
        (JavaScript, "const mark = (b) => {}", true),
        (Rust, "fn f<'a>() {} fn mark<'b>() {}", true),
    ] {
        assert_eq!(find(grammar, text, "mark").is_some(), is_defined, "{text}");
    }
}

#[test]
fn a_stub_is_empty() {
    for (grammar, text, is_empty) in [
        (C, "void f(void) { /* later */ }", true),
        (C, "int f(void) { return( 0 ); }", true),
        (C, "int f(int a) { return a; }", false),
        (C, "void f(void) { g(); }", false),
        (Java, "class A { boolean f() { return false; } }", true),
        (Java, "class A { int f() { throw new UnsupportedOperationException(\"Not yet\"); } }", true),
        (Python, "def f():\n  'To do.'\n  pass", true),
        (Python, "def f():\n  return 'Hello'", false),
        (Rust, "fn f() { todo!() }", true),
    ] {
        assert_eq!(find(grammar, text, "f").unwrap().is_empty, is_empty, "{text}");
    }
}

#[test]
fn a_signature_is_its_types_however_they_are_written() {
    for (grammar, wanted, written, is_same) in [
        (Java, "public static boolean f(char[][] board)", "private boolean f(final char b[][])", true),
        (Java, "boolean f(char[][] board)", "int f(char[][] board)", false),
        (Java, "char[][] f()", "char[] f()", false),
        (Java, "void f(int row, char mark)", "void f(char mark, int row)", false),
        (C, "void f(void);", "static void f()", true),
        (C, "int *f(int b[3][3])", "int* f(int (*cells)[3] /* all */)", true),
        (C, "int *f(void)", "int f(void)", false),
        (Cpp, "void f(string name)", "auto f(const std::string &s) -> void", true),
        (Cpp, "void f(int &a)", "void f(int a)", false),
        (Python, "def f(a, b):", "def f(self, x: int, y=1)", true),
        (Python, "def f(a, b):", "def f(a)", false),
    ] {
        let read = |heading| Function::of_heading(grammar, heading).expect(heading).signature;
        assert_eq!(read(wanted) == read(written), is_same, "{written}");
    }
    assert!(Function::of_heading(C, "boolean f(char[][] board)").is_none());
}

#[test]
fn a_tangle_is_given_up() {
    assert!(Syntax::parse(C, &"/* \"a\" \n".repeat(5000)).is_none());
    assert!(
        Syntax::parse(C, &"/* é */ int a = 1;\n".repeat(5000)).is_some_and(|syntax| syntax.tokens().len() == 30_000)
    );
}

#[test]
fn a_long_commented_out_block_is_read() {
    for (grammar, function, comment) in [
        (C, "void f() { g(); }", "//"),
        (Cpp, "void f() { g(); }", "//"),
        (Java, "class A { void f() { g(); } }", "//"),
        (Python, "def f():\n    g()", "#"),
        (Rust, "fn f() { g(); }", "//"),
        (JavaScript, "const f = () => g()", "//"),
    ] {
        let block = format!("{comment}     print(\"my first attempt\", n)\n\n    {comment} more\n").repeat(2000);
        let text = format!("{block}{function}\n{block}");
        let syntax = Syntax::parse(grammar, &text).expect(function);
        assert!(
            syntax.damage() == 0 && syntax.functions().len() == 1 && !syntax.code().contains("attempt"),
            "{function}"
        );
    }
    assert!(find(Python, "s = \"\"\"\n# a\n# b\"\"\"\n# c\ndef f(): g()", "f").is_some());
}
