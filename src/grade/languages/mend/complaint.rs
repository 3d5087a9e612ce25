//! The first error in what a compiler said.

use std::ops::Range;

use crate::base::syntax::TokenKind;
use crate::base::text::pattern;
use crate::languages::Source;

pub struct Complaint<'a> {
    pub source: &'a Source,
    /// From 0. The linker gives none.
    pub line: Option<usize>,
    /// The error's own line of the log.
    pub message: &'a str,
    /// With the notes that follow it.
    pub report: &'a str,
}

impl<'a> Complaint<'a> {
    pub fn read(log: &'a str, sources: &'a [Source]) -> Option<Complaint<'a>> {
        let mut errors = pattern!(r"(?m)^(.*?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)").captures_iter(log);
        let python = || pattern!(r#"File "(.*)", line (\d+).*\n(?:.*\n)*?(\w+Error.*)"#).captures(log);
        let Some(found) = errors.next().or_else(python) else { return Complaint::of_linker(log, sources) };
        let end = errors.next().and_then(|next| next.get(0)).map_or(log.len(), |next| next.start());
        let report = &log[found.get(0)?.start()..end];
        let (path, line) = (found[1].trim_start_matches("./"), found[2].parse::<usize>().ok()?.saturating_sub(1));
        // A Java source is built under the name of its class, so it is known by the line that is quoted.
        let fit = |source: &&Source| {
            let quoted = source.text.lines().nth(line).is_some_and(|text| report.contains(text.trim()));
            let has_the_type = source.path.rsplit('.').next() == path.rsplit('.').next();
            (
                source.path == path,
                source.folder_and_name().1 == path.rsplit('/').next().unwrap_or(path),
                quoted,
                has_the_type,
            )
        };
        let source = sources.iter().rev().max_by_key(fit)?;
        Some(Complaint { source, line: Some(line), message: found.get(3)?.as_str(), report })
    }

    fn of_linker(log: &'a str, sources: &'a [Source]) -> Option<Complaint<'a>> {
        let found = pattern!(r"undefined reference to .(?:\w+::)*(\w+)|void (main)\(String").captures(log)?;
        let name = found.get(1).or(found.get(2))?.as_str();
        let defines_it = |source: &&Source| source.functions.iter().any(|own| is_a_slip_for(&own.name, name));
        let source = sources.iter().find(defines_it).or(sources.iter().find(|source| source.can_start()))?;
        Some(Complaint { source, line: None, message: found.get(0)?.as_str(), report: found.get(0)?.as_str() })
    }

    /// The name that the compiler does not know.
    pub fn unknown_name(&self) -> Option<&'a str> {
        let names = pattern!(
            r"(?x)
            ([\w\x{c0}-\x{1fff}]+).\ (?:undeclared|was\ not\ declared|has\ not\ been\ declared|does\ not\ name|is\ not\ a\ member
                |in\ namespace|is\ not\ defined)
            | (?:unknown\ type\ name|member\ named|undeclared\ identifier|undefined\ reference\ to)\ .(?:\w+::)*(\w+)
            | symbol:\s+\w+\ (\w+) | package\ (\w+)\ does\ not\ exist | ^void\ (main)\("
        );
        Some(names.captures(self.report)?.iter().skip(1).flatten().next()?.as_str())
    }

    /// Whether the text could not be read, rather than that it makes no sense. Only then is a delimiter to blame.
    pub fn is_of_syntax(&self) -> bool {
        let is_damaged = |line| {
            let damage = self.source.syntax().and_then(|syntax| syntax.first_damage());
            damage.is_some_and(|damage| damage <= self.range_of(line).end)
        };
        pattern!(r"expected|without a|stray|illegal|^SyntaxError").is_match(self.message)
            || self.line.is_some_and(is_damaged)
    }

    /// The byte that the caret under the quoted line points at. Compilers quote the margin each in their own way.
    pub fn position(&self) -> Option<usize> {
        let found = pattern!(r"(?m)^(.*)\n([ |~]*)\^").captures(self.report)?;
        let marked = found[1].chars().skip(found[2].len()).filter(|c| !c.is_whitespace()).count();
        let line = self.range_of(self.line?);
        let signs = self.quoted_line().char_indices().rev().filter(|(_, c)| !c.is_whitespace());
        Some(signs.take(marked).last().map_or(line.end, |(at, _)| line.start + at))
    }

    /// The bytes of a line of the source, without its end. Past the last line, of that one.
    pub fn range_of(&self, line: usize) -> Range<usize> {
        let lines = self.source.text.split_inclusive('\n').take(line + 1);
        let (end, last) = lines.fold((0, ""), |(end, _), text| (end + text.len(), text));
        end - last.len()..end - usize::from(last.ends_with('\n'))
    }

    pub fn quoted_line(&self) -> &'a str {
        self.line.map_or("", |line| &self.source.text[self.range_of(line)])
    }

    pub fn repeats(&self, earlier: &Complaint) -> bool {
        match (self.unknown_name(), earlier.unknown_name()) {
            (Some(name), Some(earlier)) => name == earlier,
            _ => {
                let is_same_place = self.line == earlier.line || self.lines_below() == earlier.lines_below();
                is_same_place && self.message == earlier.message && self.quoted_line() == earlier.quoted_line()
            }
        }
    }

    /// Whether this is likelier a slip of its own than the mark of a bad mend of `earlier`.
    pub fn is_another_slip_than(&self, earlier: &Complaint) -> bool {
        let is_further = self.line > earlier.line && self.lines_below() < earlier.lines_below();
        let are_names = self.unknown_name().is_some() && earlier.unknown_name().is_some();
        // Only a program that compiles gets as far as the linker.
        self.source.path != earlier.source.path || self.line.is_none() || is_further || are_names
    }

    /// An edit may add lines above the error or below it, so its place is counted from both ends.
    fn lines_below(&self) -> Option<usize> {
        self.line.map(|line| self.source.text.lines().count().saturating_sub(line))
    }
}

/// Whether the two differ only in case or by a mistyped letter. `x` and `y`, or `num1` and `num2`, are other things.
pub fn is_a_slip_for(written: &str, meant: &str) -> bool {
    let [written, meant] = [written, meant].map(str::to_lowercase);
    let allowed = match written.len().min(meant.len()) {
        0..3 => 0,
        3..7 => 1,
        _ => 2,
    };
    let plain = |name: &str| name.replace(|c: char| !c.is_ascii(), "");
    let is_near = strsim::damerau_levenshtein(&written, &meant) <= allowed || plain(&written) == meant;
    written.matches(char::is_numeric).eq(meant.matches(char::is_numeric)) && is_near
}

/// The name that stopped the build, if the program leaves it to a header of Windows, whose stand-in lacks it.
pub fn windows_call(log: &str, sources: &[Source]) -> Option<String> {
    let name = Complaint::read(log, sources)?.unknown_name()?;
    let tokens: Vec<_> = sources.iter().filter_map(Source::syntax).flat_map(|syntax| syntax.tokens()).collect();
    let uses = || tokens.windows(3).filter(|near| near[1].text == name);
    let is_own = sources.iter().flat_map(|source| &source.functions).any(|own| own.name.eq_ignore_ascii_case(name))
        || uses()
            .any(|near| near[0].kind == TokenKind::Name || ["void", "int", "bool", "char"].contains(&near[0].text));
    // Its types and constants are in capitals, and are no single letters.
    let is_theirs = (name.len() > 2 && !name.contains(char::is_lowercase)) || uses().any(|near| near[2].text == "(");
    (is_theirs && !is_own && sources.iter().any(Source::uses_windows_headers)).then(|| name.to_owned())
}
