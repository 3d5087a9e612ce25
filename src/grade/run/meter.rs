//! Compares what one game has used with its limits.

use std::time::{Duration, Instant};

use super::processes::Census;
use super::sandbox::Sandbox;
use super::{Limit, Limits, tree};

/// How often the costlier measurements are taken, however often the program stops for input.
const SURVEY_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Meter {
    earlier_cpu_seconds: Option<f64>,
    last_survey: Option<Instant>,
}

impl Meter {
    /// What a warm runtime used before the game began does not count.
    pub fn new(is_warm: bool) -> Meter {
        Meter { earlier_cpu_seconds: (!is_warm).then_some(0.0), last_survey: None }
    }

    /// `asleep` and `elapsed` count from the last input.
    pub fn exceeded(
        &mut self,
        limits: Limits,
        sandbox: &Sandbox,
        census: &Census,
        asleep: Duration,
        elapsed: Duration,
    ) -> Option<Limit> {
        let cpu_seconds = census.cpu_seconds - *self.earlier_cpu_seconds.get_or_insert(census.cpu_seconds);
        // Catches processor time that short-lived orphans hide from the count.
        let overdue = elapsed.as_secs_f64() > 20.0 * limits.cpu_seconds + limits.wall_seconds;
        let survey_is_due = self.last_survey.get_or_insert_with(Instant::now).elapsed() > SURVEY_INTERVAL;
        if survey_is_due {
            self.last_survey = Some(Instant::now());
        }
        Some(if census.threads > limits.processes {
            Limit::Processes
        } else if census.resident_bytes > limits.memory_mb << 20
            || (survey_is_due && census.most_reserved_bytes() > limits.reserved_bytes() / 10 * 9)
        {
            Limit::Memory
        } else if cpu_seconds > limits.cpu_seconds || overdue {
            Limit::Cpu
        } else if asleep.as_secs_f64() > limits.wall_seconds {
            Limit::Wall
        } else if survey_is_due && tree::size(sandbox.folder()) > sandbox.furnished_bytes() + (limits.file_mb << 22) {
            Limit::Files
        } else {
            return None;
        })
    }
}
