//! One whole examination of a program, at one pace.

mod batch;
mod confirm;
mod groups;

use anyhow::Result;

use super::assess::{Assessor, Fault, Phrases};
use super::finding::{Area, FaultKind};
use super::learn::{self, Dialect, Search};
use super::plan::{self, Action, Mistake, Script};
use super::play::{BoardChange, Record, play};
use super::position::{Outcome, Rules};
use super::{Doubt, Judgement, Options, Program, remarks, unplayable};
use crate::base::parallel::share_out;
use crate::model::{Case, Pace};

struct Examination<'a> {
    options: &'a Options<'a>,
    pace: Pace,
    rules: Rules,
    assessor: Assessor<'a>,
}

/// A game that went wrong.
struct FailedGame {
    script: Script,
    fault: Fault,
}

/// `None` if the program behaves differently at a quick pace than at a fresh one.
pub fn run<P: Program>(players: &mut [P], options: &Options, pace: Pace) -> Result<Option<Judgement>> {
    let mut dialect = match learn::find_dialect(&mut players[0], pace, options)? {
        Search::Found(dialect) => *dialect,
        Search::Failed { opening, attempts } => {
            return without_a_game(&mut players[0], options, pace, opening, &attempts);
        }
    };
    let is_solo = options.handout.map_or(dialect.layout.marks == ['0', '0'], |handout| handout.rules == Rules::Solo);
    let rules = if is_solo { Rules::Solo } else { Rules::TwoPlayers };
    settle_marks(&mut dialect, rules);

    let standard = plan::standard(rules, dialect.entry());
    let exhaustive: Vec<Script> = if options.exhaustive {
        plan::every_move(rules).iter().map(|game| plan::script(game)).collect()
    } else {
        Vec::new()
    };
    let planned = standard.len() + exhaustive.len();
    let batch = batch::Batch { options, pace, dialect: &dialect, rules, planned };
    let records = batch.play(players, &standard, |record| record)?;
    let phrases = Phrases::learn(&records);
    let tie_line_is_prescribed = options.handout.is_some_and(|handout| handout.prescribes_tie_line);
    let examination = Examination {
        options,
        pace,
        rules,
        assessor: Assessor { dialect: &dialect, phrases: &phrases, tie_line_is_prescribed },
    };

    let (mut games, mut clean) = (Vec::new(), Vec::new());
    for record in &records {
        match examination.failure_in(record) {
            Some(game) => games.push(game),
            None => clean.push(record),
        }
    }
    let deeper = batch.play(players, &exhaustive, |record| examination.failure_in(&record))?;
    let mut judgement =
        Judgement { games: records.len() + deeper.len(), shown: shown(&records, &clean), ..Judgement::default() };
    judgement.ran_out_of_time = judgement.games < planned && (options.out_of_time)();
    games.extend(deeper.into_iter().flatten());
    let is_reproduced = examination.conclude(players, games, &clean, &mut judgement)?;
    if !is_reproduced && !judgement.ran_out_of_time {
        return Ok(None);
    }
    judgement.quick_pace_is_sound = pace == Pace::Quick && is_reproduced && !clean.is_empty();
    if judgement.ran_out_of_time {
        let reason = format!(
            "The program is slow: only {} of {planned} games were played in the time allowed.",
            judgement.games
        );
        let transcript = records.first().map(|record| unplayable::excerpt(&record.transcript)).unwrap_or_default();
        judgement.doubts.push(Doubt::new(None, reason, transcript));
    }
    Ok(Some(judgement))
}

/// The marks as they should be, where the program shows one in place of two or the reverse.
fn settle_marks(dialect: &mut Dialect, rules: Rules) {
    let [first, second] = &mut dialect.layout.marks;
    if rules == Rules::Solo {
        *second = *first;
    } else if first == second {
        *second = if first.eq_ignore_ascii_case(&'x') { 'O' } else { 'X' };
    }
}

fn without_a_game(
    player: &mut dyn Program,
    options: &Options,
    pace: Pace,
    opening: crate::model::Transcript,
    attempts: &[crate::model::Transcript],
) -> Result<Option<Judgement>> {
    let fresh = unplayable::replay(player, &opening.typed)?;
    let ran_out_of_time = (options.out_of_time)();
    if pace == Pace::Quick && !ran_out_of_time {
        for quick in attempts.iter().step_by(attempts.len() / 3 + 1).chain([&opening]) {
            let again =
                if quick.typed == opening.typed { fresh.clone() } else { unplayable::replay(player, &quick.typed)? };
            if !confirm::transcripts_agree(quick, &again) {
                return Ok(None);
            }
        }
    }
    let mut judgement = Judgement { ran_out_of_time, ..unplayable::judge(player, options.handout, fresh, attempts)? };
    if let Some(doubt) = judgement.doubts.first_mut().filter(|_| ran_out_of_time) {
        doubt.reason = "The program is slow: the time allowed ran out before a game could be played.".to_owned();
    }
    Ok(Some(judgement))
}

fn shown(records: &[Record], clean: &[&Record]) -> std::collections::BTreeSet<Area> {
    let mut areas = std::collections::BTreeSet::from([Area::Grid, Area::Start, Area::Board, Area::Handout]);
    if records.iter().any(|record| record.turns.iter().filter(|turn| turn.change == BoardChange::Moved).count() > 1) {
        areas.insert(Area::Turns);
    }
    for record in clean {
        let Some(last) = record.turns.last() else { continue };
        areas.extend(match last.after.outcome() {
            _ if record.has_mistakes() => {
                record.turns.iter().any(|turn| matches!(turn.action, Action::Bad(_))).then_some(Area::BadMoves)
            }
            Some(Outcome::Won(_)) => Some(Area::Wins),
            _ => Some(Area::Ties),
        });
    }
    areas
}

impl Examination<'_> {
    fn play(&self, player: &mut dyn Program, pace: Pace, script: &[Action]) -> Result<Record> {
        play(player, pace, self.assessor.dialect, self.rules, script)
    }

    fn failure_in(&self, record: &Record) -> Option<FailedGame> {
        self.assessor.first_fault(record).map(|fault| FailedGame { script: record.script.clone(), fault })
    }

    /// Returns whether fresh processes reproduced everything. All quick games come first, as a fresh one ends a warm runtime.
    fn conclude<P: Program>(
        &self,
        players: &mut [P],
        games: Vec<FailedGame>,
        clean: &[&Record],
        judgement: &mut Judgement,
    ) -> Result<bool> {
        let mut groups = groups::of(games, self.rules);
        for group in &mut groups {
            self.shrink(&mut players[0], &mut group.game)?;
        }
        if groups.iter().any(|group| group.game.fault.kind.is_some_and(|kind| !kind.is_advisory())) {
            judgement.sound_actions = self
                .options
                .cases
                .iter()
                .map(|case| self.sound_actions(&mut players[0], case))
                .collect::<Result<_>>()?;
        }
        let samples = self.samples(clean);
        let replayed = if self.pace == Pace::Quick { &samples[..] } else { &[] };
        let mut scripts: Vec<Script> = replayed.iter().map(|record| record.script.clone()).collect();
        if !(self.options.out_of_time)() {
            let entry = self.assessor.dialect.entry();
            scripts.extend([Mistake::Letter, Mistake::EndOfInput].map(|odd| plan::with_mistakes(entry, &[1], &[odd])));
        }
        let fresh = share_out(players, &scripts, |player, script| self.play(player, Pace::Fresh, script))?;
        let (sampled, odd_inputs) = fresh.split_at(replayed.len());
        if !replayed.iter().zip(sampled).all(|(quick, fresh)| self.is_reproduced(quick, fresh)) {
            return Ok(false);
        }
        let player = &mut players[0];
        for group in groups {
            if !self.confirm(player, group, judgement)? {
                return Ok(false);
            }
        }
        for record in odd_inputs {
            let fault =
                self.assessor.first_fault(record).filter(|fault| fault.kind.is_some_and(FaultKind::is_advisory));
            judgement.findings.extend(fault.and_then(|fault| confirm::finding(record, &fault)));
        }
        let legal = sampled.iter().chain(samples.iter().chain(clean).copied()).filter(|record| !record.has_mistakes());
        judgement.findings.extend(remarks::of(self.options.handout, self.assessor.dialect, &legal.collect::<Vec<_>>()));
        if self.rules == Rules::Solo && String::from_iter(self.assessor.dialect.layout.blanks) != "123456789" {
            let screen = unplayable::excerpt(&unplayable::replay(player, &self.assessor.dialect.opening)?);
            judgement.findings.push(FaultKind::WrongBoard.finding(Area::Start, unplayable::SOLO_START, screen));
        }
        super::finding::sort_gravest_first(&mut judgement.findings);
        Ok(true)
    }

    fn sound_actions(&self, player: &mut dyn Program, case: &Case) -> Result<usize> {
        let actions = self.options.handout.and_then(|handout| handout.actions(&case.input)).unwrap_or_default();
        let example: &[Action] = &actions.into_iter().map(|(action, _)| action).collect::<Vec<_>>();
        if (self.options.out_of_time)() {
            return Ok(0);
        }
        let record = self.play(player, self.pace, example)?;
        let Some(fault) = self.assessor.first_fault(&record) else { return Ok(record.turns.len()) };
        // What shows only at a later move began with the mistake.
        let mistake = example.iter().take(fault.turn).position(|action| matches!(action, Action::Bad(_)));
        Ok(mistake.filter(|_| fault.area == Area::BadMoves).unwrap_or(fault.turn))
    }
}
