//! Cuts a pasted sample at what no program printed: headings, commands, and what an IDE adds.

use anyhow::{Result, ensure};

use super::prompts::{is_answered, is_menu_item};
use super::squeezed;
use crate::base::text::pattern;

/// What stands between two such lines: one run, or several.
#[derive(Clone, Default)]
pub struct Passage {
    pub lines: Vec<String>,
    /// From the command that started it.
    pub args: Vec<String>,
    /// The sample itself says where its runs begin.
    pub is_one_run: bool,
    /// For each line, the byte at which typed input begins, if the sample marks that.
    pub marked: Option<Vec<Option<usize>>>,
}

enum Border {
    /// A run follows.
    Start { args: Vec<String>, is_one_run: bool },
    /// The run is over.
    End,
    /// What follows is another command's output.
    OtherCommand,
    /// The handout's own text follows, up to a paragraph in which something is typed.
    Prose,
}

/// Also returns the first line of each stretch that is left out.
pub fn find(lines: &[String]) -> Result<(Vec<Passage>, Vec<String>)> {
    ensure!(
        !lines.iter().any(|line| pattern!(r"(?i)^\W*(sample|example) input\W*\d*\W*$").is_match(line)),
        "it gives the input apart from the output; put the input in fixtures/NAME.txt, and record it from a reference"
    );
    ensure!(
        !lines.iter().filter_map(|line| launch(line)).any(|(_, args)| pattern!(r"(^|\s)<").is_match(args)),
        "a command in it takes its input from a file, which it does not show; put the input in fixtures/NAME.txt, \
         and record it from a reference"
    );
    let shell = lines.iter().find_map(|line| Some(launch(line)?.0));
    let numbers_its_runs = numbers_its_runs(lines);
    let (mut stretches, mut left_out) = (vec![(None, Vec::new())], Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let (opened_by, text) = stretches.last_mut().expect("there is always one");
        let is_after_the_run = (text.is_empty() && matches!(opened_by, Some(Border::End)))
            || lines[index + 1..].iter().all(String::is_empty);
        let is_in_prose = matches!(opened_by, Some(Border::Prose));
        let is_under_a_heading = text.is_empty() && matches!(opened_by, Some(Border::Start { .. }));
        let starts_a_paragraph = text.last().is_none_or(String::is_empty);
        let paragraph = || lines[index..].iter().take_while(|line| !line.is_empty());
        match border(line.trim(), shell, is_after_the_run, numbers_its_runs) {
            None if is_under_a_heading && speaks_of_the_lab(line) => left_out.push(line.clone()),
            None if starts_a_paragraph && !is_in_prose && speaks_of_the_lab(line) => {
                let is_a_title = opened_by.is_none() && !text.iter().any(|line| is_answered(line)) && text.len() <= 3;
                if is_a_title {
                    *opened_by = Some(Border::Prose);
                    text.push(line.clone());
                } else {
                    stretches.push((Some(Border::Prose), vec![line.clone()]));
                }
            }
            None if starts_a_paragraph
                && is_in_prose
                && !speaks_of_the_lab(line)
                && paragraph().any(|line| is_answered(line)) =>
            {
                stretches.push((Some(Border::End), vec![line.clone()]))
            }
            // A fence or a command under a heading belongs to that heading.
            Some(Border::End) if text.is_empty() && matches!(opened_by, Some(Border::Start { .. })) => {}
            Some(border) => {
                left_out.extend(
                    (matches!(border, Border::End) && !text.is_empty() && !is_fence(line)).then(|| line.clone()),
                );
                stretches.push((Some(border), Vec::new()));
            }
            None if line.is_empty() && text.is_empty() => {}
            None => text.push(line.clone()),
        }
    }
    stretches.retain(|(_, text)| !text.is_empty());
    let announced = stretches.iter().filter(|(border, _)| matches!(border, Some(Border::Start { .. })));
    let openings: Vec<String> = announced.map(|(_, text)| squeezed(&text[0])).collect();
    let mut passages = Vec::new();
    for (border, mut lines) in stretches {
        lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        match border {
            Some(Border::Start { args, is_one_run }) => {
                passages.push(Passage { lines, args, is_one_run, marked: None })
            }
            Some(Border::OtherCommand | Border::Prose) => left_out.push(lines.swap_remove(0)),
            // Where runs are announced, other text is the handout's prose, unless it opens as they do.
            _ if !openings.is_empty() && !openings.contains(&squeezed(&lines[0])) => {
                left_out.push(lines.swap_remove(0))
            }
            _ => passages.push(Passage { lines, ..Passage::default() }),
        }
    }
    if passages.len() > 1 {
        passages.iter_mut().for_each(|passage| passage.is_one_run = true);
    }
    Ok((passages, left_out))
}

fn is_run_number(line: &str) -> bool {
    pattern!(
        r"(?i)^\W*((program |test )?(run|test|case|trial|execution|output|session|scenario) ?#?\d+|(first|second|third|fourth|fifth|another) (run|test|example|execution))(\s*\(.*\))?\W*$"
    )
    .is_match(line)
}

/// A program may number its own rounds. But then it asks something first, or a round ends with its answer.
fn numbers_its_runs(lines: &[String]) -> bool {
    let mut parts = lines.split(|line| is_run_number(line));
    let title = parts.next().unwrap_or_default();
    let is_apart = title.last().is_none_or(|line| line.is_empty() || border(line.trim(), None, false, false).is_some());
    let ends_in_output = |part: &[String]| {
        let last = part.iter().rfind(|line| !line.is_empty());
        last.is_some_and(|line| !is_answered(line)) && part.iter().filter(|line| !line.is_empty()).count() > 1
    };
    let says_run = lines.iter().any(|line| is_run_number(line) && pattern!(r"(?i)\brun|test case").is_match(line));
    is_apart && !title.iter().any(|line| is_answered(line)) && (says_run || parts.all(ends_in_output))
}

/// What a handout says to its students, and no program to its user.
fn speaks_of_the_lab(line: &str) -> bool {
    let words = pattern!(
        r"(?i)\b(your (program|code|solution|output) (should|must|needs|has to)|write an? (\S+ )?program|(submit|upload|hand in|turn in) your (\S+ )?(files?|code|program|source|solution|work)|(user('s)? )?input is (shown )?(in )?(bold|underlined|italic|red|green|blue))|^\W*(what to (submit|hand in|turn in)|submission|grading|rubric|requirements|deliverables|extra credit|explanation / answer)\W*$"
    );
    words.is_match(line) && !is_answered(line) && !is_menu_item(line)
}

fn is_fence(line: &str) -> bool {
    pattern!(r"^\s*```\w*$").is_match(line)
}

/// `shell` is the sample's shell prompt, if it has one.
fn border(line: &str, shell: Option<&str>, is_after_the_run: bool, numbers_its_runs: bool) -> Option<Border> {
    let heading = pattern!(
        r"(?i)^\W*((here('s| is| are) )?(an? |another |the |some |two )?(sample|example) (runs?|outputs?|sessions?|executions?|interactions?|dialog(ue)?s?|games?)\b|(sample|example) ?#?\d*(\s*\(.*\))?\W*$|.*\b(program|output|run)\b.* should (look|run|work|behave) .*:$)"
    );
    let ide_start = pattern!(r"^(=+ ?RESTART: .*|>>> %Run .*|run:)$");
    let ide_end = pattern!(
        r#"(?i)^(process (finished with exit code|returned|exited) .*|\W*program finished with exit code.*|.* exited with code -?\d+.*|return code -?\d+|build successful.*|"?[a-z]:\\.*\.exe"?|>>>|\^[DZ])$"#
    );
    let ide_pause = pattern!(
        r"(?i)^(press (any key|enter) to (continue|close this window|exit console)\W*|execution time [\d.]+ seconds)$"
    );
    if let Some((_, args)) = launch(line) {
        Some(Border::Start { args: words(args), is_one_run: true })
    } else if heading.is_match(line) || ide_start.is_match(line) || (numbers_its_runs && is_run_number(line)) {
        Some(Border::Start {
            args: Vec::new(),
            is_one_run: is_run_number(line) || pattern!(r"\d(\s*\(.*\))?\W*$").is_match(line),
        })
    } else if is_fence(line) || ide_end.is_match(line) || (is_after_the_run && ide_pause.is_match(line)) {
        Some(Border::End)
    } else {
        let command = line.strip_prefix(shell.filter(|shell| *shell != ">")?)?;
        (command.is_empty() || pattern!(r"^ ?[a-z]").is_match(command)).then_some(Border::OtherCommand)
    }
}

/// The shell's prompt and the program's arguments, in a line such as `$ python3 count.py data.txt`.
fn launch(line: &str) -> Option<(&str, &str)> {
    let command = pattern!(
        r"^\s*([^$%]{0,60}[$%]|(?:PS )?[A-Za-z]:\\[^>]*>|>)\s*(?:\.[/\\][\w.-]+|[\w-]+\.(?:exe|out)|(?:python3?|py|node) \S+\.(?:py|js)|java [A-Z][\w.]*|cargo run(?: --)?)(\s.*)?$"
    );
    let found = command.captures(line)?;
    Some((found.get(1)?.as_str(), found.get(2).map_or("", |args| args.as_str())))
}

/// As a shell cuts them, up to any redirection.
fn words(args: &str) -> Vec<String> {
    let words = pattern!(r#"(?:"[^"]*"|'[^']*'|\S)+"#).find_iter(args).map(|word| word.as_str());
    let unquoted = |word: &str| pattern!(r#""([^"]*)"|'([^']*)'"#).replace_all(word, "$1$2").into_owned();
    words.take_while(|word| !word.starts_with(['>', '|'])).map(unquoted).collect()
}
