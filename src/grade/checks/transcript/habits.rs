//! Gets back in step with a program whose questions are not the reference's, by trying the ways in which they may differ.

use std::collections::BTreeSet;

use anyhow::Result;

use super::play::{Habit, Run, nearest, prompt_of, prompts};
use crate::model::{Case, Stop};

/// For a name, a pause, a menu, and a question of yes or no. A second name must not be the first again.
const ANSWERS: [[&str; 2]; 6] = [["Sam", "Kim"], ["", ""], ["1", "1"], ["y", "y"], ["n", "n"], ["X", "O"]];
/// Among the distinct prompts of a run: how late the extra ones may begin, and how many there may be.
const LATEST_EXTRA: usize = 4;
const MOST_EXTRA: usize = 3;
/// Each of these costs a whole time limit.
const MOST_HANGS: usize = 2;

/// The distinct prompts at which a run was typed to or ended, in their order.
fn asked(run: &Run) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let waits = run.transcript.steps.iter().filter(|step| step.stop == Stop::Waiting);
    waits
        .map(|step| prompt_of(&step.text))
        .filter(|prompt| seen.insert(prompt.clone()))
        .take(LATEST_EXTRA + MOST_EXTRA)
        .collect()
}

/// Whether it asks the reference's questions, but not in the reference's order.
pub fn asks_in_another_order(case: &Case, run: &Run) -> bool {
    let mut seen = BTreeSet::new();
    let known: Vec<String> = prompts(case).into_iter().filter(|prompt| seen.insert(prompt.clone())).collect();
    let places: Vec<_> = asked(run)
        .iter()
        .filter_map(|prompt| nearest(prompt, known.iter()))
        .map(|prompt| known.iter().position(|other| other == prompt))
        .collect();
    !places.is_sorted()
}

/// 0 if the run took all of its input and ended as the reference does.
pub fn distance(case: &Case, run: &Run) -> usize {
    let stop = run.transcript.stop();
    let is_left_waiting = *stop == Stop::Waiting && run.is_whole && !case.golden.ends_with(stop);
    let unread = run.unread.iter().any(|line| !line.trim().is_empty());
    let is_misplaced = !run.is_regrouped && {
        let known = prompts(case);
        let all: BTreeSet<&String> = known.iter().collect();
        let mut asked =
            run.parts.iter().filter_map(|(screens, text)| Some((known.get(screens.end - 1)?, prompt_of(text))));
        asked.any(|(wanted, prompt)| prompt != *wanted && all.contains(&prompt)) || asks_in_another_order(case, run)
    };
    4 * usize::from(stop.is_breakdown())
        + 2 * usize::from(unread)
        + 2 * usize::from(is_misplaced)
        + usize::from(is_left_waiting)
}

/// The habits under which the program keeps in step on `case`, each with its run. `plain` is the run with none.
pub fn candidates(case: &Case, plain: &Run, mut play: impl FnMut(&Habit) -> Result<Run>) -> Result<Vec<(Habit, Run)>> {
    let known = prompts(case);
    let (mut found, mut hangs) = (Vec::new(), usize::from(matches!(plain.transcript.stop(), Stop::Limited(_))));
    let mut attempt = |habit: Habit| -> Result<Option<Run>> {
        if hangs >= MOST_HANGS {
            return Ok(None);
        }
        let run = play(&habit)?;
        hangs +=
            usize::from(matches!(run.transcript.stop(), Stop::Limited(limit) if *limit != crate::model::Limit::Output));
        found.push((habit, run.clone()));
        Ok(Some(run))
    };
    if asks_in_another_order(case, plain) {
        let is_own = |prompt: &String| nearest(prompt, known.iter().collect::<BTreeSet<_>>().into_iter()).is_none();
        let extra =
            asked(plain).into_iter().take(1).filter(is_own).map(|prompt| (prompt, ANSWERS[0][0].to_owned())).collect();
        attempt(Habit { goes_by_prompt: true, extra, ..Habit::default() })?;
    }
    for start in 0..LATEST_EXTRA {
        let (mut habit, mut prompts) = (Habit::default(), asked(plain));
        for count in 0..MOST_EXTRA {
            let Some(prompt) = prompts.get(start + count).filter(|prompt| !known.contains(prompt)).cloned() else {
                break;
            };
            // The first answer that it takes at once, without breaking down or asking again.
            let mut taken = None;
            for answers in ANSWERS {
                let mut tried = habit.clone();
                tried.extra.insert(prompt.clone(), answers[count.min(1)].to_owned());
                let Some(run) = attempt(tried.clone())? else { break };
                let steps = &run.transcript.steps;
                let at = steps.iter().position(|step| prompt_of(&step.text) == prompt).unwrap_or(0);
                let goes_on = |next: &crate::model::Step| {
                    !next.stop.is_breakdown() && (next.stop != Stop::Waiting || prompt_of(&next.text) != prompt)
                };
                let is_read_whole =
                    || steps.get(at + 1).is_some_and(|next| next.stop == Stop::Waiting || at + 1 >= known.len());
                if steps.get(at + 1).is_some_and(goes_on) && is_read_whole() {
                    let is_in_step = distance(case, &run) == 0;
                    taken = taken.filter(|_| !is_in_step).or(Some((tried, run)));
                    if is_in_step || answers[0].is_empty() {
                        break;
                    }
                }
            }
            let Some((tried, run)) = taken.filter(|(_, run)| distance(case, run) > 0) else { break };
            (habit, prompts) = (tried, asked(&run));
        }
    }
    let mut seen = BTreeSet::new();
    let theirs = asked(plain);
    for (index, prompt) in known
        .iter()
        .enumerate()
        .filter(|(_, prompt)| !theirs.contains(prompt) && seen.insert(*prompt))
        .take(LATEST_EXTRA)
    {
        attempt(Habit { skips: Some(prompt.clone()), ..Habit::default() })?;
        if index > 0 {
            attempt(Habit { joins: Some(prompt.clone()), ..Habit::default() })?;
        }
    }
    if case.input.iter().any(|line| line.trim().contains(' ')) {
        attempt(Habit { splits: true, ..Habit::default() })?;
    }
    let nearer = distance(case, plain).max(2);
    found.retain(|(_, run)| distance(case, run) < nearer);
    Ok(found)
}
