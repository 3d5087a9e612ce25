//! Reads a student's screens in the light of the reference's.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::line::{Kind, Line, Token, tokens};
use super::reference::{Reference, number};
use super::screen::Screen;
use super::slots::Need;
use super::{Segment, drawings, text_values, wildcards};

/// The golden text in place of `text`, wherever the two differ only in breaks and spaces that mean nothing.
pub fn as_golden(golden: &[Screen], text: &str, is_pasted: bool) -> String {
    let whole = golden.iter().map(|screen| &*screen.text).collect::<Vec<_>>().join("\n");
    let spelled = |text: &str| text.lines().flat_map(tokens).map(|token| token.text).collect::<Vec<_>>();
    let lines = || golden.iter().flat_map(|screen| &screen.lines);
    let is_table = lines().filter(|line| line.fields.iter().any(|field| field.len() > 1)).count() > 1;
    let is_drawn = golden.iter().any(|screen| !screen.drawings.is_empty());
    let is_plain = !text.contains(|c: char| crate::base::text::is_invisible(c) && !c.is_whitespace());
    if text == whole
        || (!is_table && !is_drawn && is_plain && spelled(text) == spelled(&whole))
        || (is_pasted && has_lost_spaces(&whole, text))
    {
        return whole;
    }
    const MOST_PASTED_LINES: usize = 200;
    let pasted: Vec<&Line> = lines().take(if is_pasted { MOST_PASTED_LINES } else { 0 }).collect();
    text.split('\n')
        .map(|line| pasted.iter().find(|old| has_lost_spaces(&old.text, line)).map_or(line, |old| &old.text))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether `pasted` is `text` with some of its spaces gone. Between two digits, none may have been gained.
fn has_lost_spaces(pasted: &str, text: &str) -> bool {
    let gaps = |text: &str| {
        let (mut squeezed, mut gaps) = (String::new(), BTreeSet::new());
        for word in text.split_whitespace() {
            let parts_digits = squeezed.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
            gaps.extend(parts_digits.then_some(squeezed.len()));
            squeezed += word;
        }
        (squeezed, gaps)
    };
    let (old, new) = (gaps(pasted), gaps(text));
    old.0 == new.0 && old.1.is_subset(&new.1)
}

/// Finds the values and the drawings among the student's lines, as was done for the reference's.
pub fn read_lines(reference: &Reference, segments: &mut [Segment]) {
    for segment in segments.iter_mut() {
        let heights = segment.screens.iter().flat_map(|screen| &screen.drawings).map(Vec::len);
        if let Some(height) = heights.max() {
            segment.shown.find_drawing(height);
            segment.shown.peel_rules(height);
        }
        segment.shown.lines.iter_mut().for_each(|line| join_letters(line, &reference.known.values[segment.run]));
    }
    let mut screens: Vec<_> =
        segments.iter_mut().map(|segment| (segment.run, segment.is_constant_opening, &mut segment.shown)).collect();
    let heights: BTreeSet<usize> = reference.drawings.iter().map(Vec::len).collect();
    if let (1, Some(&height @ 2..)) = (heights.len(), heights.first()) {
        screens.iter_mut().for_each(|(.., screen)| screen.part_drawings(height));
    }
    if reference.drawings.is_empty() {
        screens.iter_mut().for_each(|(.., screen)| screen.decoration.append(&mut screen.drawings));
    } else {
        drawings::set_decoration_aside(&mut screens, reference.distinct_runs, &reference.drawings);
    }
    let mut lines: Vec<&mut Line> = segments.iter_mut().flat_map(|segment| &mut segment.shown.lines).collect();
    lines.iter_mut().for_each(|line| wildcards::mark(line, &reference.wildcards));
    text_values::mark(&mut lines, &reference.given, &reference.known);
    let mut ids = reference.ids.clone();
    for line in lines {
        if let Some(copied) = reference.spellings.get(&line.spelling()) {
            let is_whole_copy = copied.tokens.len() == line.tokens.len()
                && copied.tokens.iter().zip(&line.tokens).all(|(old, new)| old.text.eq_ignore_ascii_case(&new.text));
            let counts = |text: &str| is_whole_copy || text.contains(char::is_alphanumeric);
            let kinds = copied.tokens.iter().filter(|token| counts(&token.text)).map(|token| token.kind);
            line.tokens
                .iter_mut()
                .filter(|token| counts(&token.text))
                .zip(kinds)
                .filter(|(token, _)| token.kind != Kind::Any)
                .for_each(|(token, kind)| token.kind = kind);
        }
        number(line, &mut ids);
    }
    set_headings_apart(reference, segments, &mut ids);
    lower_first_letters(reference, segments);
    let lengthened = lengthened_copies(reference, segments);
    for segment in segments.iter_mut() {
        let golden: HashMap<&str, &Line> = segment.expected.iter().map(|line| (line.text.trim(), *line)).collect();
        for line in &mut segment.shown.lines {
            if let Some(same) = golden.get(line.text.trim()) {
                line.tokens.clone_from(&same.tokens);
            } else if lengthened.get(&line.id) == Some(&numbers(line).len()) {
                line.template += " #";
                let next = ids.len();
                line.id = *ids.entry(line.template.clone()).or_insert(next);
                continue;
            }
            number(line, &mut ids);
        }
    }
    for (segment, line, token) in numbers_that_name(reference, segments) {
        let line = &mut segments[segment].shown.lines[line];
        line.tokens[token].kind = Kind::Word;
        number(line, &mut ids);
    }
    segments.iter_mut().for_each(|segment| tell_apart_by_order(reference, segment, &mut ids));
}

/// Where the reference gives several answers and no list, lines that look alike are the first, the second and so on.
fn tell_apart_by_order(reference: &Reference, segment: &mut Segment, ids: &mut HashMap<String, usize>) {
    let answers = segment.expected.iter().filter(|line| reference.slots.need_of(line) == Need::Required);
    if answers.count() < 2 || segment.expected.iter().any(|line| reference.messages[line.id].is_listed) {
        return;
    }
    let fields = segment.expected.iter().flat_map(|line| (0..line.fields.len()).map(|field| line.values(field)));
    let in_lists: Vec<Kind> = fields.filter_map(|mut values| Some(values.nth(1)?.kind)).collect();
    let is_single = |line: &&mut Line| {
        line.id >= reference.messages.len()
            && line.tokens.iter().any(|token| token.is_value() && !in_lists.contains(&token.kind))
    };
    let mut seen = HashMap::<usize, usize>::new();
    for line in segment.shown.lines.iter_mut().filter(is_single) {
        let times = *seen.entry(line.id).and_modify(|times| *times += 1).or_insert(1);
        if times > 1 {
            line.template += &format!(" {times}");
            let next = ids.len();
            line.id = *ids.entry(line.template.clone()).or_insert(next);
        }
    }
}

/// In `Factors of 12: 1 2 3`, where the 12 was typed and the list varies in length, the 12 is not part of the list.
fn set_headings_apart(reference: &Reference, segments: &mut [Segment], ids: &mut HashMap<String, usize>) {
    let heading = |line: &Line| {
        let at = line.fields.last()?.start;
        let (number, colon) = (&line.tokens[at], line.tokens.get(at + 1)?);
        let is_typed = || !reference.given[line.run].places_of(&[number], line.screen).is_empty();
        (number.kind == Kind::Number && colon.text == ":" && is_typed()).then_some(at)
    };
    let mut lengths = HashMap::<usize, BTreeSet<Option<usize>>>::new();
    for line in
        segments.iter().flat_map(|segment| &segment.shown.lines).filter(|line| line.id >= reference.messages.len())
    {
        lengths.entry(line.id).or_default().insert(heading(line).map(|_| numbers(line).len()));
    }
    lengths.retain(|_, lengths| lengths.len() > 1 && !lengths.contains(&None));
    for line in segments.iter_mut().flat_map(|segment| &mut segment.shown.lines) {
        if let Some(at) = heading(line).filter(|_| lengths.contains_key(&line.id)) {
            line.tokens[at].kind = Kind::Any;
            number(line, ids);
        }
    }
}

/// Where a program always starts a text with a capital, whatever was typed, and the reference never does, that is style.
fn lower_first_letters(reference: &Reference, segments: &mut [Segment]) {
    let first = |line: &Line| line.tokens.iter().position(|token| token.kind == Kind::Text);
    // By template: whether it always does so, and whether it ever adds the capital itself.
    let mut habits = HashMap::<usize, (bool, bool)>::new();
    for segment in segments.iter() {
        let wanted: HashSet<&str> =
            segment.expected.iter().flat_map(|line| &line.tokens).map(|token| &*token.text).collect();
        for (line, at) in segment.shown.lines.iter().filter_map(|line| Some((line, first(line)?))) {
            let word = &line.tokens[at].text;
            let is_capitalised = word.starts_with(char::is_uppercase) && !word.chars().skip(1).any(char::is_uppercase);
            let (always, adds) = habits.entry(line.id).or_insert((true, false));
            *always &= is_capitalised && !wanted.contains(&**word);
            *adds |= !reference.given[line.run].as_typed.contains(word);
        }
    }
    for line in segments.iter_mut().flat_map(|segment| &mut segment.shown.lines) {
        if let Some(at) = first(line).filter(|_| habits[&line.id] == (true, true)) {
            line.tokens[at].text = line.tokens[at].text.to_lowercase();
        }
    }
}

/// Reads `A.L.` as the reference's `AL`.
fn join_letters(line: &mut Line, known: &HashSet<Vec<String>>) {
    let is_dotted = |pair: &[Token]| {
        pair[0].kind == Kind::Word && pair[0].text.chars().count() == 1 && pair.get(1).is_none_or(|dot| dot.text == ".")
    };
    let Some(start) = line.tokens.windows(2).position(is_dotted) else { return };
    let letters: Vec<&str> =
        line.tokens[start..].chunks(2).take_while(|pair| is_dotted(pair)).map(|pair| &*pair[0].text).collect();
    let (text, end) = (letters.concat(), (start + 2 * letters.len()).min(line.tokens.len()));
    if letters.len() > 1 && known.contains(&vec![text.to_lowercase()]) {
        line.tokens
            .splice(start..end, [Token { kind: Kind::Word, text }, Token { kind: Kind::Symbol, text: ".".into() }]);
    }
}

fn numbers(line: &Line) -> Vec<&Token> {
    line.tokens.iter().filter(|token| token.kind == Kind::Number).collect()
}

/// The messages to whose fixed count of numbers the student adds more, as in `Mean: 4.5 (9/2)` or another column,
/// with the usual count.
fn lengthened_copies(reference: &Reference, segments: &[Segment]) -> BTreeMap<usize, usize> {
    let (mut wanted, mut shown) = (HashMap::<usize, BTreeSet<usize>>::new(), BTreeMap::<usize, Vec<usize>>::new());
    reference.lines().for_each(|line| wanted.entry(line.id).or_default().extend([numbers(line).len()]));
    for line in segments.iter().flat_map(|segment| &segment.shown.lines).filter(|line| wanted.contains_key(&line.id)) {
        // All that was typed, put in the answer's place, is no answer.
        let is_echo = !reference.given[line.run].places_of(&numbers(line), line.screen).is_empty();
        shown.entry(line.id).or_default().push(if is_echo { 0 } else { numbers(line).len() });
    }
    let usual = |(id, mut counts): (usize, Vec<usize>)| {
        counts.sort();
        let (median, message) = (counts[(counts.len() - 1) / 2], &reference.messages[id]);
        // A list of single numbers may as well be printed several to a line.
        let is_a_row = wanted[&id].first() > Some(&1) || reference.slots.shapes.has_a_bar(id);
        let is_fixed = wanted[&id].len() == 1 && (is_a_row || (!message.words.is_empty() && !message.is_listed));
        (is_fixed && counts.len() > 1 && Some(&median) > wanted[&id].first()).then_some((id, median))
    };
    shown.into_iter().filter_map(usual).collect()
}

/// Where lines such as `25c coins: 2` and `10c coins: 1` stand for several messages, the first number is part of the
/// wording. Each is given as a segment, a line and a token.
fn numbers_that_name(reference: &Reference, segments: &[Segment]) -> Vec<(usize, usize, usize)> {
    let mut lists = BTreeMap::<usize, BTreeMap<usize, Vec<usize>>>::new();
    for (index, segment) in segments.iter().enumerate() {
        let is_new = |(_, line): &(usize, &Line)| {
            line.id >= reference.messages.len() && line.tokens.iter().filter(|token| token.is_value()).count() > 1
        };
        if segment.expected.iter().all(|line| !reference.messages[line.id].is_listed) {
            segment
                .shown
                .lines
                .iter()
                .enumerate()
                .filter(is_new)
                .for_each(|(at, line)| lists.entry(line.id).or_default().entry(index).or_default().push(at));
        }
    }
    let first = |segment: usize, line: usize| segments[segment].shown.lines[line].fields[0].start;
    let names = |(&segment, lines): (&usize, &Vec<usize>)| -> BTreeSet<&str> {
        lines.iter().map(|&line| &*segments[segment].shown.lines[line].tokens[first(segment, line)].text).collect()
    };
    let is_named = |list: &&BTreeMap<usize, Vec<usize>>| {
        let all: BTreeSet<&str> = list.iter().flat_map(names).collect();
        all.len() > 1 && list.iter().any(|screen| names(screen) == all && screen.1.len() == all.len())
    };
    let named = lists.values().filter(is_named).flatten();
    named.flat_map(|(&segment, lines)| lines.iter().map(move |&line| (segment, line, first(segment, line)))).collect()
}
