//! Infers what was typed in a sample from its text alone.
//!
//! A line that gives an order or asks a question is a prompt. One like `Width: 4` may be either that or a result, so it is
//! guessed from its place, and the teacher is told.

use std::collections::{HashMap, HashSet};

use super::{MOST_REMARKS, Passage, prompt_option, quoted, squeezed};
use crate::base::text::pattern;

/// More words than this after a colon are a sentence of the program's.
const LONGEST_VALUE: usize = 4;
const MARK_IT: &str = "or with «» around all that was typed";

pub struct Reading {
    /// For each line of each passage, the byte at which typed input begins.
    pub typed_from: Vec<Vec<Option<usize>>>,
    /// The labels that were only guessed, and whether as prompts.
    guesses: HashMap<String, bool>,
    /// One for each label, in their order.
    prompts: Vec<String>,
    /// The sample marks what was typed, so nothing is in doubt.
    is_marked: bool,
}

/// A line cut where its prompt would end.
#[derive(Clone, Copy)]
struct Cut<'a> {
    head: &'a str,
    value: &'a str,
}

impl<'a> Cut<'a> {
    fn at(line: &'a str, end: usize) -> Cut<'a> {
        // A list of choices or a currency sign is still the prompt.
        let rest = pattern!(r"^\s*([(\[][^)\]]*[/-][^)\]]*[)\]]:?(\s+|$))?([$£€]\s*)?").find(&line[end..]);
        let (head, value) = line.split_at(end + rest.map_or(0, |rest| rest.end()));
        Cut { head, value }
    }

    fn of(line: &'a str) -> Option<Cut<'a>> {
        let ends = pattern!(r"\([^()]*\)|\[[^\[\]]*\]|([:?>])(?:\s|$)").captures_iter(line);
        let ends: Vec<usize> = ends.filter_map(|found| Some(found.get(1)?.end())).collect();
        let end = match ends[..] {
            // What was typed is itself a question.
            [.., colon, last] if last == line.len() && line.ends_with('?') && gives_an_order(&line[..colon]) => colon,
            [.., last] => last,
            [] => match pattern!(r"^[^:]*[^\d:]:([^/\\]|$)").captures(line) {
                Some(found) => found.get(1)?.start(),
                None if gives_an_order(line) => {
                    pattern!(r"[=)] +([^\s.]|\.\d)+$").find(line).map_or(line.len(), |found| found.start() + 1)
                }
                None => pattern!(r"^\s*[A-Za-z][^\d=]*= ").find(line)?.end(),
            },
        };
        Some(Cut::at(line, end))
    }

    /// The same for `Score 1:` and `Score 2:`.
    fn label(self) -> String {
        squeezed(self.head).replace(|c: char| c.is_ascii_digit(), "")
    }

    fn asks(self) -> bool {
        gives_an_order(self.head) || pattern!(r"\?(\s*[(\[].*[)\]])?\W*$|^\s*\w*>+\s*$").is_match(self.head)
    }

    fn is_sentence(self) -> bool {
        self.value.split_whitespace().count() > LONGEST_VALUE
    }
}

fn gives_an_order(text: &str) -> bool {
    pattern!(
        r"(?i)\b(enter|choose|select|pick)\b|(^|[,.!:>]|please|now)\s*(type|input|give|provide|guess|press) +[^\s:=]"
    )
    .is_match(text)
}

/// A plain prompt, with what was typed beside it.
pub(super) fn is_answered(line: &str) -> bool {
    Cut::of(line).is_some_and(|cut| cut.asks() && !cut.value.is_empty())
}

pub(super) fn is_menu_item(line: &str) -> bool {
    pattern!(r"^\s*[(\[]?\w(\s?[-:=]\s|[.)\]])\s*[A-Za-z]").is_match(line)
}

/// Where typed input would begin, if `line` holds the teacher's `prompt`. Spacing does not count.
pub fn after(prompt: &str, line: &str) -> Option<usize> {
    let wanted = squeezed(&super::as_typed(prompt));
    let places: Vec<usize> =
        line.char_indices().filter(|(_, c)| !c.is_whitespace()).flat_map(|(at, c)| at..at + c.len_utf8()).collect();
    let starts_a_word = |&(start, _): &(usize, &str)| {
        !(line[..places[start]].ends_with(char::is_alphabetic) && wanted.starts_with(char::is_alphabetic))
    };
    let text = squeezed(line);
    let (start, _) = text.match_indices(&wanted).filter(|_| !wanted.is_empty()).find(starts_a_word)?;
    let end = places[start + wanted.len() - 1] + 1;
    // The teacher may have given only the prompt's first words.
    let whole = Cut::of(line)
        .map(|cut| cut.head.len())
        .filter(|&whole| whole >= end && !wanted.ends_with([':', '?', '>', '=']));
    let is_cut_mid_word = line[end..].starts_with(char::is_alphabetic) && wanted.ends_with(char::is_alphabetic);
    let own = line.len() - line[end..].trim_start().len();
    match whole {
        Some(whole) if whole < line.len() || line.ends_with([':', '?', '>', '.']) => Some(whole),
        _ => (!is_cut_mid_word)
            .then(|| if line[own..].starts_with(['$', '£', '€']) { Cut::at(line, end).head.len() } else { own }),
    }
}

pub fn read(passages: &[Passage], given: &[String]) -> Reading {
    let mut guesses = HashMap::new();
    if let Some(typed_from) = passages.iter().map(|passage| passage.marked.clone()).collect() {
        return Reading { typed_from, guesses, prompts: Vec::new(), is_marked: true };
    }
    let all_cuts = || passages.iter().flat_map(|passage| &passage.lines).filter_map(|line| Cut::of(line));
    if given.is_empty() {
        let asks_plainly = all_cuts().any(|cut| cut.asks() && !cut.value.is_empty());
        passages.iter().for_each(|passage| guess_labels(passage, asks_plainly, &mut guesses));
    }
    let prompt_in = |line| match given {
        [] => {
            Cut::of(line).filter(|cut| guesses.get(&cut.label()).copied().unwrap_or(cut.asks()) && !is_menu_item(line))
        }
        _ => {
            let (head, value) = line.split_at(given.iter().filter_map(|prompt| after(prompt, line)).max()?);
            Some(Cut { head, value })
        }
    };
    let (mut typed_from, mut prompts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for Passage { lines, .. } in passages {
        let cuts: Vec<Option<Cut>> = lines.iter().map(|line| prompt_in(line)).collect();
        let answered = cuts.iter().flatten().filter(|cut| !cut.value.is_empty() && seen.insert(cut.label()));
        prompts.extend(answered.map(|cut| cut.head.to_owned()));
        typed_from.push(answers(lines, &cuts, !given.is_empty()));
    }
    Reading { typed_from, guesses, prompts, is_marked: false }
}

/// Input comes before results, and something follows it.
fn guess_labels(passage: &Passage, asks_plainly: bool, guesses: &mut HashMap<String, bool>) {
    let lines = &passage.lines;
    let labelled = |line| Cut::of(line).filter(|cut| !cut.value.is_empty() && !is_menu_item(line));
    // `Prime? yes` may end a run, as may `Again? n`.
    if let Some(last) = lines.last().and_then(|line| labelled(line)).filter(|cut| !gives_an_order(cut.head)) {
        let is_farewell = pattern!(r"(?i)^(n|no|q|quit|exit)$").is_match(last.value);
        guesses.insert(last.label(), last.asks() && is_farewell);
    }
    let cuts: Vec<Option<Cut>> = lines.iter().map(|line| labelled(line).filter(|cut| !cut.asks())).collect();
    let (mut numbers, mut next, mut is_first) = (Vec::new(), 0, true);
    for block in cuts.chunk_by(|a, b| a.is_some() == b.is_some()) {
        next += block.len();
        let is_result = |cut: &Cut| guesses.get(&cut.label()) == Some(&false);
        let Some(last) = block[block.len() - 1] else { continue };
        let starts_over = block.len() > 1 && lines[next..].iter().find(|line| !line.is_empty()) == lines.first();
        let mut takes_input = !asks_plainly && (is_first || !is_result(&last)) && (passage.args.is_empty());
        for cut in block.iter().flatten().filter(|cut| !cut.is_sentence() || !asks_plainly) {
            takes_input &= !(is_computed(cut.value, &numbers) || (starts_over && cut.label() == last.label()));
            let names_a_choice =
                pattern!(r"(?i)^\W*(your )?(choice|option|selection|command|move|guess)\b").is_match(cut.head);
            let is_heading =
                cut.is_sentence() && block.len() == 1 && lines[next..].iter().any(|line| labelled(line).is_some());
            let is_prompt = *guesses.entry(cut.label()).or_insert((takes_input && !is_heading) || names_a_choice);
            takes_input &= is_prompt;
            is_first &= !is_prompt;
            numbers.extend(cut.value.parse::<f64>().ok().filter(|_| is_prompt));
        }
    }
}

/// Nobody types `10.0` for 10, and a sum or a product of what was typed is hardly chance.
fn is_computed(value: &str, typed: &[f64]) -> bool {
    let is_one_of = |results: [f64; 2]| {
        value.parse().is_ok_and(|number: f64| results.iter().any(|result| (result - number).abs() < 0.005))
    };
    pattern!(r"\.0+$").is_match(value) || (typed.len() > 1 && is_one_of([typed.iter().sum(), typed.iter().product()]))
}

/// Finds each prompt's answer: beside it, under it, or both.
fn answers(lines: &[String], prompts: &[Option<Cut>], are_given: bool) -> Vec<Option<usize>> {
    let mut most_words = HashMap::<String, usize>::new();
    let either_player =
        |cut: Cut| pattern!(r"\b[A-Z]\b").replace_all(cut.head, "").trim().replace(char::is_numeric, "");
    for cut in prompts.iter().flatten() {
        let most = most_words.entry(either_player(*cut)).or_default();
        *most = cut.value.split_whitespace().count().max(*most);
    }
    let is_bare = |index: usize| {
        let line = &lines[index];
        let is_drawing = line.contains('|') || (line.len() > 2 && !line.contains(char::is_alphanumeric));
        prompts[index].is_none() && !is_drawing && !is_menu_item(line) && (are_given || Cut::of(line).is_none())
    };
    let is_number = |index: usize| lines.get(index).is_some_and(|line| line.trim().parse::<f64>().is_ok());
    let mut typed_from = vec![None; lines.len()];
    for (index, cut) in prompts.iter().enumerate() {
        let below = (index + 1..lines.len()).find(|&below| !lines[below].is_empty());
        let Some(cut) = *cut else {
            // A menu may be its own prompt.
            let is_key = |below: &usize| lines[*below].trim().len() == 1 && is_bare(*below);
            if let Some(below) = below.filter(is_key).filter(|_| is_menu_item(&lines[index]) && !are_given) {
                typed_from[below] = Some(0);
            }
            continue;
        };
        let usual_words = most_words[&either_player(cut)];
        let is_pause = pattern!(r"(?i)\b(press|hit)\b.*\b(enter|return|key)\b").is_match(cut.head) && usual_words == 0;
        let (last, more) = match below {
            _ if !cut.value.is_empty() => {
                typed_from[index] = Some(cut.head.len());
                (index, usual_words - cut.value.split_whitespace().count())
            }
            Some(below) if is_pause && !is_number(below) || usual_words > 0 && !is_number(below) => {
                typed_from[index] = Some(cut.head.len());
                continue;
            }
            Some(below) if is_bare(below) && (are_given || may_answer(cut.head, &lines[below])) => {
                typed_from[below] = Some(0);
                let bare = (below..lines.len() - 1).take_while(|&index| is_bare(index) && !lines[index].is_empty());
                let length = length_of_a_list(cut.head, &lines[below..below + bare.count()]);
                typed_from[below..below + length].fill(Some(0));
                continue;
            }
            _ => continue,
        };
        // A program that reads several numbers waits in silence for the rest. The last line is its answer.
        let rest = (last + 1..lines.len() - 1).take(more).take_while(|&index| is_number(index));
        rest.for_each(|index| typed_from[index] = Some(0));
    }
    typed_from
}

/// How many of the `lines` under a prompt are its answer.
fn length_of_a_list(prompt: &str, lines: &[String]) -> usize {
    let Some(first) = lines.first() else { return 0 };
    let stop = pattern!(
        r#"(?i)([\w-]+)['"]? (?:to|when) (?:stop|quit|end|finish|exit|done|you)|(?:until|end(?:ing)? with) (?:an? )?['"]?([\w-]+)"#
    );
    let stop = stop.captures(prompt).and_then(|found| found.get(1).or(found.get(2)));
    if let Some(last) =
        stop.and_then(|stop| lines.iter().position(|line| line.trim().eq_ignore_ascii_case(stop.as_str())))
    {
        return last + 1;
    }
    let shape = |line: &str| line.split_whitespace().map(|word| word.parse::<f64>().is_ok()).collect::<Vec<_>>();
    let is_a_list = pattern!(r"(?i)\b(numbers|integers|values|scores|grades|words|names|lines|rows|matrix|per line)\b");
    let wants_several = match &shape(first)[..] {
        [true] => is_a_list.is_match(prompt) || pattern!(r"(?i)\b(and|two|three)\b").is_match(prompt),
        [false] => is_a_list.is_match(prompt),
        row => !row.contains(&false) && pattern!(r"(?i)\b(lines|rows|matrix|per line)\b").is_match(prompt),
    };
    let stated = pattern!(r"(?i)\benter (\w+) [a-z]").captures(prompt).and_then(|found| {
        let spelled = ["two", "three", "four", "five"].iter().position(|word| word.eq_ignore_ascii_case(&found[1]));
        spelled.map(|index| index + 2).or(found[1].parse().ok())
    });
    let alike = lines.iter().take_while(|line| shape(line) == shape(first) && !line.ends_with(['.', '!']));
    if wants_several { alike.take(stated.unwrap_or(usize::MAX)).count() } else { 1 }
}

/// An order that ends in a full stop may be only an instruction, with more of them below.
fn may_answer(prompt: &str, line: &str) -> bool {
    prompt.trim_end().ends_with([':', '?', '>'])
        || (line.split_whitespace().count() <= 2 && !line.ends_with(['.', '!']))
}

impl Reading {
    /// Which of these lines were guessed, and how to settle them.
    pub fn remark(&self, lines: &[String]) -> Option<String> {
        let mut seen = HashSet::new();
        let guessed = lines.iter().filter_map(|line| {
            let label = Cut::of(line).filter(|cut| !cut.value.is_empty())?.label();
            let reading = if *self.guesses.get(&label)? { "a prompt and typed input" } else { "output" };
            seen.insert(label).then(|| format!("\n  {} was taken for {reading}", quoted(line)))
        });
        let guessed: String = guessed.take(MOST_REMARKS).collect();
        let options: Vec<String> = self.prompts.iter().map(|prompt| prompt_option(prompt)).collect();
        let now = if options.is_empty() { String::new() } else { format!(" (now: {})", options.join(" ")) };
        let remedy =
            format!("If that is wrong, give the sample again with --prompt TEXT for every prompt{now}, {MARK_IT}");
        match self.typed_from.iter().flatten().any(Option::is_some) {
            _ if !guessed.is_empty() => Some(format!("It is ambiguous which lines are prompts:{guessed}\n  {remedy}")),
            false => Some(format!("No prompt was found, so nothing is typed. {remedy}")),
            true => None,
        }
    }

    /// Nothing but their look tells where a list of typed lines ends and the output begins.
    pub fn remark_on_silence(&self, lines: &[String], typed_from: &[Option<usize>]) -> Option<String> {
        let lists = typed_from.windows(2).position(|pair| pair == [Some(0); 2]).filter(|_| !self.is_marked)?;
        let length = typed_from[lists..].iter().take_while(|from| **from == Some(0)).count();
        Some(format!(
            "The {length} lines from {} to {} were taken for typed input. If that is wrong, give the sample again \
             with a reference, {MARK_IT}",
            quoted(&lines[lists]),
            quoted(&lines[lists + length - 1])
        ))
    }
}
