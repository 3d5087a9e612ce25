//! A delimiter that is missing, or one too many.
//!
//! Many places may satisfy the compiler. The right one is where the result looks most like the rest of the file.

use std::collections::HashMap;
use std::ops::Range;

use super::braces::{self, Layout};
use super::{Complaint, Edit, names};
use crate::base::syntax::{Grammar, Syntax, Token, TokenKind, splice};

const PAIRS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
/// A bracket's partner may be this many lines from the error.
const NEARBY_LINES: usize = 15;
/// The lengths of the stretches of text that are looked for elsewhere in the file.
const STRETCHES: Range<usize> = 2..8;
/// How much text is parsed for one error.
const MOST_PARSED: usize = 2 << 20;
/// Of the candidates that parse, how many are weighed again, and how many the compiler is given.
const SHORTLIST: usize = 16;
const MOST_EDITS: usize = 4;

// In the units of `Habits::support`, where each familiar stretch counts one.
const FAR_LINE: i32 = -2;
const AT_LINE_END: i32 = 4;
const REMOVAL: i32 = -4;
const KNOWN_HALF: i32 = 8;
const INSIDE_A_WORD: i32 = -12;
const NEEDLESS_PARENTHESES: i32 = -25;
const LINE_PUT_RIGHT: i32 = 60;
const UNPAIRED: i32 = 8;

struct Candidate {
    range: Range<usize>,
    new: String,
    likelihood: i32,
}

pub fn edits(complaint: &Complaint) -> Vec<Edit> {
    let (text, grammar) = (&complaint.source.text, complaint.source.language.grammar);
    let Some((syntax, line)) = complaint.source.syntax().zip(complaint.line) else { return Vec::new() };
    let mut tokens = syntax.tokens();
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let place = Place { complaint, line, tokens: &tokens, habits: Habits::of(text), text };
    let mut candidates = place.candidates(syntax.first_damage());
    candidates.sort_by_key(|candidate| -candidate.likelihood);

    let (mut weighed, damage) = (Vec::new(), syntax.damage());
    for candidate in candidates.into_iter().take(MOST_PARSED / text.len().max(1)) {
        let edited = splice(text, [(candidate.range.clone(), &candidate.new)]);
        let Some(parsed) = Syntax::parse(grammar, &edited) else { continue };
        let likelihood = candidate.likelihood + NEEDLESS_PARENTHESES * parsed.needless_parentheses() as i32;
        // Among other slips the parser may see no gain, though the compiler asks for this very mark.
        let is_asked_for = complaint.message.contains("expected") && complaint.message.contains(&*candidate.new);
        if parsed.damage() < damage.max(1) || (is_asked_for && weighed.is_empty() && !candidate.new.is_empty()) {
            weighed.push((parsed.damage(), -likelihood, Edit { slip: slip(text, &candidate), text: edited.clone() }));
        }
        if weighed.iter().filter(|(damage, ..)| *damage == 0).count() == SHORTLIST {
            break;
        }
    }
    weighed.sort_by_key(|&(damage, unlikelihood, _)| (damage, unlikelihood));
    weighed.into_iter().take(MOST_EDITS).map(|(.., edit)| edit).collect()
}

fn slip(text: &str, candidate: &Candidate) -> String {
    let line = text[..candidate.range.start].matches('\n').count() + 1;
    match (&text[candidate.range.clone()], candidate.new.trim()) {
        ("", new) if candidate.new.starts_with('\n') => format!("a `{new}` is missing after line {line}."),
        ("", new) => format!("a `{new}` is missing in line {line}."),
        (old, "") => format!("there is a `{old}` too many in line {line}."),
        (old, new) => format!("a `{old}` in line {line} should be `{new}`."),
    }
}

struct Place<'a> {
    complaint: &'a Complaint<'a>,
    line: usize,
    text: &'a str,
    tokens: &'a [Token<'a>],
    habits: Habits,
}

impl Place<'_> {
    fn candidates(&self, first_damage: Option<usize>) -> Vec<Candidate> {
        let is_python = self.complaint.source.language.grammar == Grammar::Python;
        let spots = self.spots(first_damage);
        let mut all = Vec::new();
        // Elsewhere in the line a lost quote has turned code into text, so every place is tried.
        let line = self.complaint.range_of(self.line);
        for quote in ["\"", "'"].into_iter().filter(|quote| self.text[line.clone()].contains(quote)) {
            let places = (line.start..=line.end).filter(|&at| self.text.is_char_boundary(at));
            let is_odd = self.text[line.clone()].matches(quote).count() % 2 == 1;
            all.extend(places.filter(|_| is_odd).map(|at| self.insertion(at, quote, UNPAIRED)));
        }
        for separator in if is_python { &[":", ","][..] } else { &[";", ",", ":"] } {
            all.extend(spots.iter().map(|&(at, bonus)| self.insertion(at, separator, bonus)));
        }
        for (opener, closer) in PAIRS {
            let count = |mark| self.tokens.iter().filter(|token| token.text == mark).count();
            let (lacking, spare) = match count(opener).cmp(&count(closer)) {
                std::cmp::Ordering::Less => (opener, closer),
                std::cmp::Ordering::Equal => continue,
                std::cmp::Ordering::Greater => (closer, opener),
            };
            if opener == "{" && !is_python {
                all.extend(self.braces(lacking));
                continue;
            }
            all.extend(spots.iter().map(|&(at, bonus)| self.insertion(at, lacking, bonus + UNPAIRED)));
            let near = self.tokens.iter().filter(|token| token.text == spare && line.contains(&token.start));
            all.extend(near.map(|token| Candidate { range: token.range(), new: String::new(), likelihood: REMOVAL }));
        }
        all.extend(self.swaps(&spots));
        all
    }

    fn insertion(&self, at: usize, mark: &str, bonus: i32) -> Candidate {
        Candidate { range: at..at, new: mark.to_owned(), likelihood: bonus + self.habits.support(at, mark) }
    }

    /// Where a delimiter may go, with a bonus for each: anywhere in the lines that the compiler and the parser point
    /// at and the one before, and at the ends of those nearby.
    fn spots(&self, first_damage: Option<usize>) -> Vec<(usize, i32)> {
        let line_of = |at: usize| self.text[..at].matches('\n').count();
        let start = self.complaint.range_of(self.line).start;
        let before = self.tokens.iter().take_while(|token| token.start < start).last().map(|token| token.start);
        let suspects: Vec<usize> =
            [before, first_damage].into_iter().flatten().map(line_of).chain([self.line]).collect();
        let (mut spots, mut line, mut counted) = (Vec::new(), 0, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            line += self.text[counted..token.start].matches('\n').count();
            counted = token.start;
            let (end, next) = (token.range().end, self.tokens.get(index + 1).map(|next| next.start));
            let ends_line = next.is_none_or(|next| self.text[end..next].contains('\n'));
            let bonus = if ends_line { AT_LINE_END } else { 0 };
            if suspects.contains(&line) {
                spots.extend([(token.start, 0), (end, bonus)].into_iter().chain(self.cuts(token)));
            } else if ends_line && line.abs_diff(self.line) <= NEARBY_LINES {
                spots.push((end, FAR_LINE * line.abs_diff(self.line) as i32));
            }
        }
        spots.dedup_by_key(|(at, _)| *at);
        spots
    }

    /// A delimiter that was lost between two words has left one.
    fn cuts(&self, token: &Token) -> Vec<(usize, i32)> {
        let uses = |word: &str| names::words(&self.complaint.source.code).filter(|other| *other == word).count();
        if !token.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') || uses(token.text) > 1 {
            return Vec::new();
        }
        let is_known = |half: &str| i32::from(half.parse::<u32>().is_ok() || uses(half) > 0);
        let known = |cut| is_known(&token.text[..cut]) + is_known(&token.text[cut..]);
        let cuts = (1..token.text.len()).map(|cut| (cut, known(cut))).filter(|&(_, known)| known > 0);
        cuts.map(|(cut, known)| (token.start + cut, INSIDE_A_WORD + KNOWN_HALF * known)).collect()
    }

    /// Anywhere in the file, since the compiler notices a lost brace long after.
    fn braces(&self, lacking: &str) -> Vec<Candidate> {
        let layout = Layout::of(self.text, self.tokens);
        let candidate = |change: braces::Change| {
            let (range, new) = layout.edit(change);
            let support = if new.is_empty() { REMOVAL } else { UNPAIRED + self.habits.support(range.start, &new) };
            Candidate { range, new, likelihood: support + LINE_PUT_RIGHT * layout.improvement(change) }
        };
        layout.changes(lacking == "{").into_iter().map(candidate).collect()
    }

    /// A neighbouring key in place of `;`, and a `;` between a heading and its block.
    fn swaps(&self, spots: &[(usize, i32)]) -> Vec<Candidate> {
        let swap = |pair: &[Token]| {
            let ends_line = spots.contains(&(pair[0].range().end, AT_LINE_END));
            let new = match (pair[0].text, pair[1].text) {
                (";", "{") if spots.iter().any(|&(at, _)| at == pair[0].start) => "",
                (":" | "," | ".", _) if ends_line => ";",
                _ => return None,
            };
            Some(Candidate { range: pair[0].range(), new: new.to_owned(), likelihood: AT_LINE_END })
        };
        self.tokens.windows(2).filter_map(swap).collect()
    }
}

/// How often each short stretch is in the file: as it is written, and with all letters alike and all digits alike.
struct Habits([Stretches; 2]);

struct Stretches {
    bytes: Vec<u8>,
    counts: HashMap<Vec<u8>, usize>,
}

impl Habits {
    fn of(text: &str) -> Habits {
        let shape = |byte: u8| match byte {
            b'0'..=b'9' => b'0',
            _ if byte.is_ascii_alphabetic() => b'a',
            _ => byte,
        };
        Habits([text.bytes().collect(), text.bytes().map(shape).collect()].map(|bytes: Vec<u8>| {
            let mut counts = HashMap::new();
            for stretch in STRETCHES.flat_map(|length| bytes.windows(length)) {
                *counts.entry(stretch.to_vec()).or_default() += 1;
            }
            Stretches { bytes, counts }
        }))
    }

    /// The familiar stretches that an insertion makes, less those that it breaks.
    fn support(&self, at: usize, new: &str) -> i32 {
        let mut support = 0;
        for Stretches { bytes, counts } in &self.0 {
            for length in STRETCHES {
                let (before, after) =
                    (&bytes[at.saturating_sub(length - 1)..at], &bytes[at..bytes.len().min(at + length - 1)]);
                let familiar = |text: Vec<u8>, least| {
                    text.windows(length).filter(|&part| counts.get(part) >= Some(&least)).count() as i32
                };
                support +=
                    familiar([before, new.as_bytes(), after].concat(), 1) - familiar([before, after].concat(), 2);
            }
        }
        support
    }
}
