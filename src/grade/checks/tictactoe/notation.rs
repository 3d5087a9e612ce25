//! What the comparison of transcripts must know of a game.

use super::plan::Action;
use super::{Area, FaultKind, Handout, Judgement};
use crate::checks::transcript::Notation;
use crate::model::{Case, Finding};

pub struct GameNotation<'a> {
    pub handout: &'a Handout,
    pub judgement: &'a Judgement,
}

impl Notation for GameNotation<'_> {
    /// Up to where the judge's findings set in, so that a logic bug costs no wording points.
    fn sound_lines(&self, index: usize, case: &Case) -> Option<usize> {
        let Judgement { findings, sound_actions, .. } = self.judgement;
        let (first_move, actions) = (self.handout.names_in(&case.input).len(), self.handout.actions(&case.input)?);
        // Once a bad move is refused the judge reads no further, so it cannot say where a bug of ordinary play sets in.
        let play_is_faulty =
            findings.iter().any(|found| found.is_failure() && found.check != Some(Area::BadMoves.check()));
        let resumes = |pair: &[(Action, usize)]| matches!(pair, [(Action::Bad(_), _), (Action::Move(_), _)]);
        let unchecked =
            actions.windows(2).position(resumes).filter(|_| play_is_faulty).map_or(usize::MAX, |bad| bad + 1);
        match sound_actions.get(index) {
            _ if findings.iter().any(|found| found.kind == FaultKind::WrongInputScheme.kind()) => Some(first_move),
            Some(&sound) => actions.get(sound.min(unchecked)).map(|&(_, lines_before)| lines_before),
            None => findings.iter().any(Finding::is_failure).then_some(first_move),
        }
    }

    fn is_judged(&self) -> bool {
        true
    }
}
