//! One whole examination of a program, at one pace.

mod batch;
mod charges;
mod confirm;

use anyhow::Result;
use ttt::Variant;

use super::assess::{Assessor, Fault, Voice};
use super::finding::{Area, Finding, Kind};
use super::learn::{self, Dialect, Search};
use super::plan::{self, Action, Mistake, Script};
use super::play::{Record, Sight, play};
use super::position::{Outcome, Rules};
use super::{Doubt, Judgement, Options, Player, handout, unplayable};
use crate::parallel::share_out;
use crate::run::Pace;

struct Trial<'a> {
    options: &'a Options<'a>,
    pace: Pace,
    rules: Rules,
    assessor: Assessor<'a>,
}

/// A game that went wrong.
struct Case {
    script: Script,
    fault: Fault,
}

/// `None` if the program behaves differently at a quick pace than at a fresh one.
pub fn hold<P: Player>(players: &mut [P], options: &Options, pace: Pace) -> Result<Option<Judgement>> {
    let mut dialect = match learn::get_in(&mut players[0], pace, options)? {
        Search::Found(dialect) => *dialect,
        Search::Failed { opening, attempts } => {
            return without_a_game(&mut players[0], options, pace, opening, &attempts);
        }
    };
    let is_solo = options.variant.map_or(dialect.layout.marks == ['0', '0'], |variant| variant == Variant::Solo);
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
    let voice = Voice::learn(&records);
    let wording_is_fixed = matches!(options.variant, Some(Variant::Rowcol | Variant::Named));
    let trial =
        Trial { options, pace, rules, assessor: Assessor { dialect: &dialect, voice: &voice, wording_is_fixed } };

    let (mut cases, mut clean) = (Vec::new(), Vec::new());
    for record in &records {
        match trial.case_of(record) {
            Some(case) => cases.push(case),
            None => clean.push(record),
        }
    }
    let deeper = batch.play(players, &exhaustive, |record| trial.case_of(&record))?;
    let mut judgement =
        Judgement { games: records.len() + deeper.len(), shown: shown(&records, &clean), ..Judgement::default() };
    judgement.ran_out_of_time = judgement.games < planned && (options.out_of_time)();
    cases.extend(deeper.into_iter().flatten());
    let is_borne_out = trial.conclude(players, cases, &clean, &mut judgement)?;
    if !is_borne_out && !judgement.ran_out_of_time {
        return Ok(None);
    }
    judgement.quick_pace_is_sound = pace == Pace::Quick && is_borne_out && !clean.is_empty();
    if judgement.ran_out_of_time {
        let reason = format!(
            "The program is slow: only {} of {planned} games were played in the time allowed.",
            judgement.games
        );
        let transcript = records.first().map(|record| unplayable::excerpt(&record.transcript)).unwrap_or_default();
        judgement.doubts.push(Doubt { reason, transcript, area: None });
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
    player: &mut dyn Player,
    options: &Options,
    pace: Pace,
    opening: crate::run::Transcript,
    attempts: &[crate::run::Transcript],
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
    let mut judgement = Judgement { ran_out_of_time, ..unplayable::judge(player, options.variant, fresh, attempts)? };
    if let Some(doubt) = judgement.doubts.first_mut().filter(|_| ran_out_of_time) {
        doubt.reason = "The program is slow: the time allowed ran out before a game could be played.".to_owned();
    }
    Ok(Some(judgement))
}

fn shown(records: &[Record], clean: &[&Record]) -> std::collections::BTreeSet<Area> {
    let mut areas = std::collections::BTreeSet::from([Area::Grid, Area::Start, Area::Board, Area::Handout]);
    if records.iter().any(|record| record.turns.iter().filter(|turn| turn.sight == Sight::Moved).count() > 1) {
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

impl Trial<'_> {
    fn play(&self, player: &mut dyn Player, pace: Pace, script: &[Action]) -> Result<Record> {
        play(player, pace, self.assessor.dialect, self.rules, script)
    }

    fn case_of(&self, record: &Record) -> Option<Case> {
        self.assessor.first_fault(record).map(|fault| Case { script: record.script.clone(), fault })
    }

    /// Returns whether fresh processes bore everything out. All quick games come first, as a fresh one ends a warm runtime.
    fn conclude<P: Player>(
        &self,
        players: &mut [P],
        cases: Vec<Case>,
        clean: &[&Record],
        judgement: &mut Judgement,
    ) -> Result<bool> {
        let mut charges = charges::bring(cases, self.rules);
        for charge in &mut charges {
            self.shrink(&mut players[0], &mut charge.case)?;
        }
        if charges.iter().any(|charge| charge.case.fault.kind.is_some_and(|kind| !kind.is_advisory())) {
            judgement.sound_actions = self
                .options
                .examples
                .iter()
                .map(|example| self.sound_actions(&mut players[0], example))
                .collect::<Result<_>>()?;
        }
        let witnesses = self.witnesses(clean);
        let replayed = if self.pace == Pace::Quick { &witnesses[..] } else { &[] };
        let mut scripts: Vec<Script> = replayed.iter().map(|record| record.script.clone()).collect();
        if !(self.options.out_of_time)() {
            let entry = self.assessor.dialect.entry();
            scripts.extend([Mistake::Letter, Mistake::EndOfInput].map(|odd| plan::with_mistakes(entry, &[1], &[odd])));
        }
        let fresh = share_out(players, &scripts, |player, script| self.play(player, Pace::Fresh, script))?;
        let (witnessed, odd_inputs) = fresh.split_at(replayed.len());
        if !replayed.iter().zip(witnessed).all(|(quick, fresh)| self.bears_out(quick, fresh)) {
            return Ok(false);
        }
        let player = &mut players[0];
        for charge in charges {
            if !self.confirm(player, charge, judgement)? {
                return Ok(false);
            }
        }
        for record in odd_inputs {
            let fault = self.assessor.first_fault(record).filter(|fault| fault.kind.is_some_and(Kind::is_advisory));
            judgement.findings.extend(fault.and_then(|fault| confirm::finding(record, &fault)));
        }
        let legal =
            witnessed.iter().chain(witnesses.iter().chain(clean).copied()).filter(|record| !record.has_mistakes());
        judgement.findings.extend(handout::remarks(
            self.options.variant,
            self.assessor.dialect,
            &legal.collect::<Vec<_>>(),
        ));
        if self.rules == Rules::Solo && String::from_iter(self.assessor.dialect.layout.blanks) != "123456789" {
            let screen = unplayable::excerpt(&unplayable::replay(player, &self.assessor.dialect.opening)?);
            judgement.findings.push(Finding::plain(Kind::WrongBoard, Area::Start, unplayable::SOLO_START, screen));
        }
        judgement.findings.sort_by_key(|finding| (finding.kind, finding.area));
        Ok(true)
    }

    fn sound_actions(&self, player: &mut dyn Player, example: &[Action]) -> Result<usize> {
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
