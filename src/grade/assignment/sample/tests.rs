use super::*;
use crate::model::scripted::{Console, Scripted};

/// Runs are parted by ` / `, and typed lines by `|`.
fn typed(runs: &[Run]) -> String {
    runs.iter().map(|run| run.transcript.typed.join("|")).collect::<Vec<_>>().join(" / ")
}

fn inferred(text: &str, prompts: &[&str]) -> Vec<Run> {
    Sample::parse(text).unwrap().infer(&prompts.iter().map(|&prompt| prompt.to_owned()).collect::<Vec<_>>())
}

const MENU: &str = "1) Deposit\n2) Quit\n";

#[test]
fn typed_input_is_inferred() {
    for (text, expected) in [
        ("Enter the time (hh:mm): 10:30\nLater: 11:30", "10:30"),
        ("Enter a price: $4.50\nAgain? (y/n) n", "4.50|n"),
        ("Enter a number:5\nYou entered: 5\nPrime? yes", "5"),
        ("Enter a sentence: How are you?\nWords: 3", "How are you?"),
        ("Player #1, enter your name.\nAnn\nHello Ann", "Ann"),
        ("Enter your marks below.\nAll are out of ten.\nEnter mark 1: 7\nDone", "7"),
        ("Enter two numbers:\n3\n4\n7", "3|4"),
        ("X--> Enter a row and column: 1\n1\n| X |\nO--> Enter a row and column: 0 0\nO | |", "1|1|0 0"),
        ("Enter a name: Ann\nEnter a name:\nOne name", "Ann|"),
        ("Welcome\nPress Enter to begin\nHow many? 3\nThanks", "|3"),
        ("> look\nA room\n> quit", "look|quit"),
        ("Width: 4\nHeight: 3\nArea: 12\nPerimeter: 14", "4|3"),
        ("Enter two numbers:\n3\n4\n7\n12", "3|4"),
        ("Enter a 2x2 matrix:\n1 2\n3 4\nIts trace is 5", "1 2|3 4"),
        ("Enter words, or 'done' to stop:\nfig\nred apple\ndone\nfig\nBye", "fig|red apple|done"),
        ("Enter your first and last name:\nAda Lovelace\nHello Ada\nBye", "Ada Lovelace"),
        ("a = 3\nb = 4\na + b = 7", "3|4"),
        ("Enter a degree: 5\nType “C” or “F”: C\nIt is cold", "5|C"),
        ("Radius: 2\nDiameter: 4.0\nArea: 12.57", "2"),
        (&format!("{MENU}Choice: 1\nAmount: 50\nBalance: 150\n{MENU}Choice: 2\nBye"), "1|50|2"),
        (&format!("{MENU}1\nEnter an amount: 5\nDone"), "1|5"),
    ] {
        assert_eq!(typed(&inferred(text, &[])), expected, "{text}");
    }
}

#[test]
fn runs_are_told_from_loops() {
    let visit = format!("{MENU}Enter a choice: 1\nDone\n{MENU}Enter a choice: 2\nBye\n");
    for (text, expected) in [
        ("Enter n: 3\n3 is odd\nEnter n: 4\n4 is even", "3 / 4"),
        ("Enter n: 5\nToo low\nEnter n: 8\nToo high\nEnter n: 7\nCorrect!", "5|8|7"),
        ("Enter n: 3\nEnter n: 0\nSum: 3\n\nEnter n: 5\nEnter n: 0\nSum: 5", "3|0 / 5|0"),
        ("Enter n: 5\nTotal: 5\nEnter n: 0\nFinal total: 5", "5|0"),
        ("Word test\nEnter a word: abba\nPalindrome\nWord test\nEnter a word: ab\nNope", "abba / ab"),
        ("Enter n: 1\nOdd\nAgain? y\nEnter n: 2\nEven\nAgain? n", "1|y|2|n"),
        ("Width: 4\nHeight: 2.5\nArea: 10.0\nWidth: 1\nHeight: 7\nArea: 7.0", "4|2.5 / 1|7"),
        (&visit.repeat(2), "1|2 / 1|2"),
        ("Sample run 1:\nEnter n: 5\nTotal: 5\nEnter n: 1\nTotal: 6", "5|1"),
        ("Lab 3\n\nTest 1:\nEnter n: 1\n*\n\nTest 2:\nEnter n: 2\n**", "1 / 2"),
        ("Test 1:\nEnter a score: 90\nTest 2:\nEnter a score: 80\nMean: 85", "90|80"),
        ("Example 1 (input in bold)\nEnter n: 1\nOdd\nExample 2 (input in bold)\nEnter n: 2\nYes", "1 / 2"),
        ("First run:\nEnter n: 1\nNo\nSecond run:\nEnter n: 2\nYes", "1 / 2"),
        ("Enter n: 3\n3 is odd\n-----\nEnter n: 4\n4 is even", "3 / 4"),
        ("Run 1\nEnter a word: abba\nYes\nRun 2\nEnter a word: ab\nNope", "abba / ab"),
    ] {
        assert_eq!(typed(&inferred(text, &[])), expected, "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_said_and_prompts_settle_it() {
    let text = "Side: 3\nSquare: 9\nCube: 27";
    let remark = &inferred(text, &[])[0].doubts[0];
    assert!(remark.contains("`Square: 9` was taken for a prompt") && remark.contains("--prompt Side:"), "{remark}");
    for prompt in ["Side:", "Side", "Side:\u{a0}"] {
        let runs = inferred(text, &[prompt]);
        assert_eq!((&*typed(&runs), runs[0].doubts.len()), ("3", 0));
    }
    assert_eq!(typed(&inferred("Enter your name Ann Lee\nHi", &["Enter your name"])), "Ann Lee");
    assert!(inferred("Enter n: 3\nOdd", &[])[0].doubts.is_empty());
}

#[test]
fn what_no_program_printed_is_left_out() {
    let clean = "Enter n: 3\nIt's -3\n";
    for text in [
        "Enter n: \x1b[1;32m3\x1b[0m\nIt's -3".to_owned(),
        "Enter\u{a0}n:\u{a0}3\u{a0}\nIt’s −3\u{200b}\n\n".to_owned(),
        "Enter n: **3**\nIt's -3".to_owned(),
        "Enter n: 3 [Enter]\nIt's -3".to_owned(),
        "Enter n: <kbd>3</kbd> ↵\nIt's -3".to_owned(),
        format!(
            "Negate a number.\nYour program should work like this:\n{clean}\nSubmit your file by Friday.\nGood luck."
        ),
        format!("Lab 3\n\nWrite a program that negates.\nUse a minus.\n\n{clean}\nGrading\nStyle: 2"),
        format!("Write a program.\n\nSample Run.\nHere's a sample run. Input is bold.\n\n```\n{clean}```\nHand it in."),
        format!("{clean}\n\"c:\\a\\b.exe\"\nReturn code 0\nExecution time 1.5 seconds\nPress any key to continue..."),
        format!("me@pc:~$ gcc a.c\nme@pc:~$ ./a.out\n{clean}me@pc:~$ cat a.c\nint main;\nme@pc:~$"),
    ] {
        let runs = inferred(&text, &[]);
        assert_eq!(runs.len(), 1, "{text}");
        assert_eq!(runs[0].transcript, inferred(clean, &[])[0].transcript, "{text}");
    }
}

#[test]
fn marks_settle_what_was_typed_unless_the_program_prints_them() {
    for (text, expected) in [
        ("Title: Lab\nSide «3»\n«a b»\n«»\nEnter: 9\nDone", "3|a b|"),
        ("Enter rows:\n**ab**\n**c d**\nDone", "ab|c d"),
        ("**Welcome**\nEnter n: 3\nResult: **odd**", "3"),
        ("Enter a name: Ann\nBonjour «Ann»", "Ann"),
        ("Press [Enter]\nEnter n: 3\nOdd", "|3"),
    ] {
        assert_eq!(typed(&inferred(text, &[])), expected, "{text}");
    }
    assert!(inferred("Side: «3»\nSquare: 9\nCube: 27", &[])[0].doubts.is_empty());
    assert!(inferred("Enter the scores:\n1\n2\n3\nDone", &[])[0].doubts[0].contains("3 lines from `1` to `3`"));
}

#[test]
fn a_command_gives_the_arguments() {
    let runs = inferred("$ python3 count.py -n 'a b.txt'\n3\n$ java Count > out\n4", &[]);
    assert_eq!([&runs[0].args[..], &runs[1].args], [&["-n", "a b.txt"][..], &[]]);
    assert_eq!(inferred("$ ./count —top –3\n3", &[])[0].args, ["--top", "-3"]);
    assert!(Sample::parse("$ ./count < data.txt\n3").is_err());
}

fn area(console: &mut Console) -> Option<String> {
    console("Areas\nPress Enter\n")?;
    let width: f64 = console("Width: ")?.parse().ok()?;
    let height: f64 = console("Height\n")?.parse().ok()?;
    Some(format!("Area: {}\nSides: 4\n", width * height))
}

fn followed(text: &str) -> Vec<Run> {
    Sample::parse(text).unwrap().follow(&mut Scripted::new(area), &Setup::default(), &[], false).unwrap()
}

#[test]
fn a_reference_tells_what_was_typed() {
    let run = "Areas\nPress Enter\nWidth:4\n\nHeight\n2\nArea: 8\nSides: 4\n";
    let runs = followed(&format!("{run}{run}Areas\nPress Enter\nWidth: 7\nHeight"));
    assert_eq!(typed(&runs), "|4|2 / |4|2 / |7");
    assert!(runs.iter().all(|run| run.disagreements("").is_empty()));
}

#[test]
fn where_the_handout_and_the_reference_disagree_is_shown() {
    let runs = followed(&"Areas\nPress Enter\nEnter width: 4\nHeight\n2\nArea: 9\nSides: 4\n".repeat(2));
    assert_eq!(typed(&runs), "|4|2 / |4|2");
    let ends = ["`Enter width:` where the reference prints `Width:`", "`Area: 9` where the reference prints `Area: 8`"];
    assert_eq!(runs[1].disagreements("").len(), 2);
    assert_eq!(runs[1].disagreements("Area: [..]").len(), 1);
    runs[1].disagreements("").iter().zip(ends).for_each(|(remark, end)| assert!(remark.ends_with(end), "{remark}"));
}
