//! What a student reads: short, with the first thing to fix on top.

use anstyle::{AnsiColor, Style};

use crate::base::text::{count, count_points, indent, one_line};
use crate::model::{
    Additions, Adjustment, Decision, Difference, Grade, GradedFinding, GradedMend, ItemScore, ItemStatus, QuotedLine,
    Score, ShownRemark, Status, Verdict,
};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const OPEN: Style = AnsiColor::Yellow.on_default().bold();
const HEADING: Style = Style::new().bold();

pub fn plain(grade: &Grade) -> String {
    anstream::adapter::strip_str(&coloured(grade)).to_string()
}

pub fn coloured(grade: &Grade) -> String {
    let style = match grade.verdict {
        Verdict::Pass => GOOD,
        Verdict::Fail => BAD,
        Verdict::Unsure | Verdict::Error => OPEN,
    };
    let games = if grade.games == 0 { String::new() } else { format!(" ({})", count(grade.games, "game")) };
    let mut out =
        format!("{}: {style}{}{style:#}{games}\n", grade.submission, grade.verdict.to_string().to_uppercase());
    if let (Verdict::Error, Some(reason)) = (grade.verdict, &grade.reason) {
        out += &format!("\nThe grader failed, which says nothing about the program: {reason}\n");
        let by_hand = grade.score.as_ref().filter(|score| score.status != Status::Unscored);
        return out + &by_hand.map(|points| score(points, grade)).unwrap_or_default() + &additions(&grade.additions);
    }
    out.extend(grade.entry_point.as_ref().map(|path| format!("Of its programs, {path} was played.\n")));
    let (costly, advice): (Vec<_>, Vec<_>) = grade.findings.iter().partition(|found| found.costs_points);
    for (number, found) in costly.into_iter().enumerate() {
        let heading = found.fixture.as_ref().unwrap_or(&found.kind);
        out += &format!("\n{BAD}{}. {heading}{BAD:#}: {}", number + 1, finding(found));
    }
    out.extend(grade.mend.iter().map(|found| format!("\n{}", mend(found))));
    for doubt in &grade.doubts {
        out += &format!(
            "\n{OPEN}Unsure{OPEN:#} ({}): {}\n{}",
            standing(doubt.decision),
            doubt.reason,
            indent(&doubt.transcript, "   | ")
        );
    }
    for (issue, found) in grade.standing_differences() {
        out += &format!("\n{}", difference(found, issue.decision));
    }
    if !advice.is_empty() {
        out += &format!("\n{HEADING}Advice{HEADING:#} (costs no points)\n");
        out.extend(advice.iter().map(|found| format!(" - {}\n", found.message)));
    }
    out + &grade.score.as_ref().map(|points| score(points, grade)).unwrap_or_default() + &additions(&grade.additions)
}

/// They carry on from the rows of the score.
fn additions(Additions { adjustments, remarks, feedback, holds, .. }: &Additions) -> String {
    let adjustment = |Adjustment { reason, points }: &Adjustment| format!("  {points:>+17}  {reason}\n");
    let mut out: String = adjustments.iter().map(adjustment).collect();
    out.extend(holds.iter().map(|hold| format!("\n{OPEN}Not final{OPEN:#}: {hold}\n")));
    if !remarks.is_empty() {
        out += &format!("\n{HEADING}Remarks{HEADING:#}\n");
    }
    for ShownRemark { remark, lines } in remarks {
        let cost = match &remark.item {
            _ if remark.deduction == 0.0 => String::new(),
            Some(item) => format!(" (-{} on {item})", remark.deduction),
            None => format!(" (-{})", remark.deduction),
        };
        out += &format!(" - {}{cost}\n", remark.text);
        for QuotedLine { place, code } in lines {
            out += &format!("   {}, line {}:\n{}", place.file, place.line, indent(code, "   | "));
        }
    }
    if !feedback.is_empty() {
        out += &format!("\n{HEADING}From your grader{HEADING:#}\n{}", indent(feedback, "  "));
    }
    out
}

/// Without colours.
pub fn finding(found: &GradedFinding) -> String {
    let mut out = format!("{}\n", found.message);
    if !found.input.is_empty() {
        let lines: Vec<&str> = found.input.iter().map(|line| if line.is_empty() { "Enter" } else { line }).collect();
        out += &format!("   Type, one to a line: {}\n", lines.join(" / "));
    }
    if !found.board.is_empty() {
        out += &format!("   The board is then:\n{}   The program showed:\n", indent(&found.board.join("\n"), "     "));
    }
    if let (Some(fixture), Some(expected)) = (&found.fixture, &found.expected) {
        out += &format!("   The test {fixture} expects:\n{}   The program showed:\n", indent(expected, "   | "));
    }
    out += &indent(&found.screen, "   | ");
    if !found.replay.is_empty() && (!found.input.is_empty() || found.fixture.is_some()) {
        out += &format!("   Replay: {}\n", found.replay);
    }
    out
}

/// Without colours.
pub fn mend(mend: &GradedMend) -> String {
    let heading = match mend.decision {
        _ if mend.applied => format!("It was graded with this mend, which costs {}", count_points(mend.cost)),
        Some(Decision::Accept) => "This mend would earn less than the program does as it is".to_owned(),
        Some(Decision::Reject) => "This mend was not accepted".to_owned(),
        None => "The likely slip".to_owned(),
    };
    format!("{heading}:\n{}{}", indent(&mend.slips.join("\n"), "   "), indent(&mend.diff, "   | "))
}

fn standing(decision: Option<Decision>) -> &'static str {
    match decision {
        None => "awaits a person",
        Some(Decision::Accept) => "accepted",
        Some(Decision::Reject) => "not accepted",
    }
}

/// Without colours.
pub fn difference(found: &Difference, decision: Option<Decision>) -> String {
    if found.is_hidden {
        return format!("The output differs in a hidden test ({}).\n", standing(decision));
    }
    let what = if found.is_whitespace_only() { "Whitespace-only difference" } else { "Difference" };
    let place = if found.input.is_empty() {
        "at the start".to_owned()
    } else {
        format!("after {}", one_line(&found.input.join(" / ")))
    };
    let [expected, printed] = found.visible_lines().map(|lines| match lines.strip_suffix('\n') {
        None => "(no such line)".to_owned(),
        Some(lines) => lines.replace('\n', "\n             "),
    });
    format!(
        "{what} in {}, {place} ({}):\n   expected: {expected}\n   printed:  {printed}\n",
        one_line(&found.fixture),
        standing(decision)
    )
}

fn score(score: &Score, grade: &Grade) -> String {
    let findings = grade.findings.iter().map(|found| &*found.message);
    let told: Vec<&str> = findings.chain(grade.doubts.iter().map(|doubt| &*doubt.reason)).collect();
    let pending =
        if score.pending_points > 0.0 { format!(", and {} pending", score.pending_points) } else { String::new() };
    let width = score.items.iter().map(|item| item.name.chars().count()).max().unwrap_or(0);
    let row = |item: &ItemScore| {
        let (style, word) = match item.status {
            ItemStatus::Passed => (GOOD, "ok"),
            ItemStatus::Failed => (BAD, "lost"),
            ItemStatus::Pending => (OPEN, "pending"),
        };
        let untold: Vec<&str> = item.notes.iter().map(String::as_str).filter(|note| !told.contains(note)).collect();
        let note =
            if untold.is_empty() || item.status != ItemStatus::Failed { item.title.clone() } else { untold.join(" ") };
        format!(
            "  {style}{word:<7}{style:#} {:>9}  {:<width$}  {note}\n",
            format!("{}/{}", item.score, item.max_score),
            item.name
        )
    };
    format!(
        "\n{HEADING}Score: {} of {}{pending}{HEADING:#}\n{}",
        score.score,
        score.max_score,
        score.items.iter().map(row).collect::<String>()
    )
}
