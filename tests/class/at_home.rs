//! A program that is right on its author's computer earns its points, or waits for a person.

use crate::common::{has, has_locales};
use crate::course::{Course, assert_has, assert_lacks, changed};

/// Out of 2 points, with `settings` at the top of `assignment.toml`.
fn lab(reference: &str, input: &str, settings: &str) -> Course {
    let course = Course::empty();
    course.write("reference.py", reference);
    course.run(&["init", "hw5", "--reference", "reference.py"]);
    course.set("format = 1\n", &format!("format = 1\n{settings}\n"));
    course.add_fixture("plain", input);
    course
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn c_in_a_code_page_earns_what_it_would_at_home_and_no_more() {
    if !has(&["gcc", "g++", "python3"]) {
        return;
    }
    let course = lab("print('Número del día miércoles:', int(input('Año: ')) % 7)", "2027\n", "");
    let plain = "#include <stdio.h>\nint main() { int n; char day[] = \"miércoles\"; printf(\"Año: \"); scanf(\"%d\", &n);\n\
                 printf(\"Número del día %s: %d\\n\", day, n % 7); }";
    course.write("class/plain.c", latin_1(plain));
    // In UTF-8 the word is too long for its array.
    course.write("class/tight.cpp", latin_1(&changed(plain, "day[]", "day[10]")));
    course.write("class/wrong.c", latin_1(&changed(plain, "n % 7", "n % 5")));
    course.write("class/twin.c", changed(plain, "n % 7", "n % 5"));
    course.grade();
    assert_eq!([course.standing("plain"), course.standing("tight")], ["2 graded", "2 graded"]);
    assert_eq!(course.standing("wrong"), course.standing("twin"));
    assert_ne!(course.standing("wrong"), "2 graded");
}

#[test]
fn a_course_names_its_encoding_where_a_guess_is_in_doubt() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let course = lab("print('表', 6 * 7)", "", "");
    course.write("class/short.c", b"// \x95\x5c\nint main() { puts(\"\x95\x5c 42\"); }");
    course.write("class/unicode.c", "// 表\nint main() { puts(\"表 42\"); }");
    course.grade();
    assert_eq!(course.standing("short"), "0 pending");
    assert_has(&course.read("hw5/results/short.txt"), "Name the course's `encoding`");
    course.set("format = 1\n", "format = 1\nencoding = 'Shift_JIS'\n");
    course.grade();
    assert_eq!([course.standing("short"), course.standing("unicode")], ["2 graded", "2 graded"]);
    assert_has(&course.read("hw5/results/report.html"), "// 表\nint main() { puts(");
    course.set("Shift_JIS", "japanese");
    assert_has(&course.refused(&["class", "hw5", "class"]), "unknown encoding; name a code page");
}

#[test]
fn a_fixture_that_was_recorded_as_western_stays_so() {
    let course = Course::greeter();
    course.add_fixture("old", "Podaj liczbê ca³kowit¹, któr¹ chcesz u¿yæ\n");
    course.write("hw5/fixtures/old.txt", latin_1("Podaj liczbê ca³kowit¹, któr¹ chcesz u¿yæ\n"));
    course.hand_in_script("right", crate::course::GREETER);
    course.grade();
    assert_eq!(course.standing("right"), "3 graded");
}

#[test]
fn a_data_file_in_a_code_page_is_read_as_on_windows() {
    if has(&["gcc", "python3"]) {
        let course = lab("print(6, 'José Muñoz')", "", "");
        course.write("class/own/main.py", "print(6, open('names.txt').read())");
        course.write("class/own/names.txt", latin_1("José Muñoz"));
        course.write("class/own/report.txt", "It reads a name.");
        course.grade();
        assert_eq!(course.standing("own"), "2 graded");
    }
}

const DOUBLER: &str = "import java.util.*; public class Main { public static void main(String[] words) {
    System.out.print(\"Price: \"); System.out.printf(\"%.2f%n\", 2 * new Scanner(System.in).nextDouble()); } }";

#[test]
fn a_decimal_comma_is_read_as_at_home() {
    if !has(&["gcc", "javac", "python3"]) || !has_locales() {
        return;
    }
    let reference = "print(('%.2f' % (2 * float(input('Price: ').replace(',', '.')))).replace('.', ','))";
    let c = "#include <locale.h>\n#include <stdio.h>\nint main() { float price; setlocale(LC_ALL, \"Portuguese\");\n\
             printf(\"Price: \"); scanf(\"%f\", &price); printf(\"%.2f\\n\", 2 * price); }";
    for settings in ["", "locale = 'pt-BR'"] {
        let course = lab(reference, "12,75\n", settings);
        course.write("class/java/Main.java", DOUBLER);
        course.write("class/c/main.c", c);
        course.write("class/wrong/main.c", changed(c, "2 * price", "3 * price"));
        course.grade();
        assert_eq!([course.standing("java"), course.standing("c")], ["2 graded", "2 graded"], "{settings}");
        assert_ne!(course.standing("wrong"), "2 graded");
        assert_eq!(course.read("hw5/results/java.txt").contains("decimal comma"), settings.is_empty());
    }
}

#[test]
fn a_locale_that_the_program_names_does_not_cost_it_the_courses_fixtures() {
    if has(&["gcc", "python3"]) && has_locales() {
        let course = lab("print('%.2f' % (2 * float(input())))", "12.75\n", "");
        let source = "#include <locale.h>\n#include <stdio.h>\n\
                      int main() { float x; setlocale(LC_ALL, \"pt_BR\"); scanf(\"%f\", &x); printf(\"%.2f\\n\", 2 * x); }";
        course.hand_in_c("ann", source);
        course.grade();
        assert_eq!(course.standing("ann"), "2 graded");
        course.set("format = 1\n", "format = 1\nlocale = 'German'\n");
        assert_has(&course.refused(&["class", "hw5", "class"]), "a locale is a language and a country");
    }
}

#[test]
fn an_output_is_found_in_any_letter_case_and_its_bytes_stay_distinct() {
    let write = "printf 'a\\372\\r\\t\\373' > out.bin\n";
    let course = Course::of_script(write);
    course.write("hw5/fixtures/plain.toml", "outputs = ['out.bin']");
    course.add_fixture("plain", "");
    assert_has(&course.read("hw5/snapshots/plain.snap"), "[file out.bin]\na\\xFA␍␉\\xFB\n");
    course.hand_in_script("capital", &changed(write, "out.bin", "Out.BIN"));
    course.hand_in_script("other", &changed(write, "373", "374"));
    course.hand_in_script("stale", "true\n");
    course.write("class/stale/OUT.bin", b"a\xfa\r\t\xfb");
    course.grade();
    assert_eq!(course.standing("capital"), "2 graded");
    assert_eq!([course.cells("other", &["score"]), course.cells("stale", &["score"])], ["1", "1"]);
}

#[test]
fn a_function_is_never_called_undefined_for_the_parsers_fault() {
    if !has(&["python3"]) {
        return;
    }
    let reference = "def square(n):\n    return n * n\n\nprint(square(int(input())))\n";
    let course = lab(reference, "7\n", "");
    let item = "\n[[item]]\nname = 'square'\npoints = 4\nfunctions = ['square']\n";
    course.write("hw5/assignment.toml", course.read("hw5/assignment.toml") + item);
    course.write("class/commented.py", reference.to_owned() + &"#     print('my first attempt', n)\n".repeat(500));
    course.write("class/huge.py", format!("{reference}table = '{}'\n", "x".repeat(1 << 20)));
    course.write("class/lacking.py", "print(int(input()) ** 2)\n");
    course.grade();
    let standings = ["commented", "huge", "lacking"].map(|student| course.standing(student));
    assert_eq!(standings, ["6 graded", "2 pending", "2 graded"]);
    assert_lacks(&course.read("hw5/results/huge.txt"), "not defined");
}

#[test]
fn a_path_on_the_students_own_disk_waits_for_a_person() {
    if has(&["gcc", "python3"]) {
        let course = lab("print(6 * 7)", "", "");
        course.write("class/path.py", r"print(open(r'C:\Users\ann\answer.txt').read())");
        course.write("class/comment.py", "# 'C:/Users/ann/answer.txt'\nprint('A:\\n' + 1)");
        course.grade();
        assert_eq!([course.standing("path"), course.standing("comment")], ["1 pending", "1 graded"]);
        assert_has(&course.read("hw5/results/path.txt"), "on its author's own computer");
    }
}
