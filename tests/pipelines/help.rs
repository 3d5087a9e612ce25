use assert_cmd::Command;

use crate::common::{grader, has};
use crate::course::stdout;

fn output_of(arguments: &[&str]) -> String {
    let mut command = grader();
    command.args(arguments);
    stdout(command, 0)
}

#[test]
fn every_subcommand_has_an_example() {
    let overview = output_of(&["--help"]);
    let listed = overview.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"check") && names.contains(&"completions"), "{overview}");
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = output_of(&[name, "--help"]);
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("ttt-grade {name}")), "{help}");
    }
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(output_of(&["completions", shell]).contains("require-sandbox"), "{shell}");
    }
}

#[test]
fn bash_completes_a_format() {
    if !has(&["bash"]) {
        return;
    }
    let press_tab = r#"
        COMP_WORDS=(ttt-grade check --format gra) COMP_CWORD=3
        [[ $(complete -p ttt-grade) =~ -F\ ([^ ]+) ]]
        "${BASH_REMATCH[1]}" ttt-grade gra --format
        echo "${COMPREPLY[@]}"
    "#;
    Command::new("bash").write_stdin(output_of(&["completions", "bash"]) + press_tab).assert().stdout("gradescope\n");
}
