//! Measures time, leaving out any for which the grader was suspended (Ctrl-Z, a paused container).

use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// The clock is read at least this often while the grader runs.
const TICK: Duration = Duration::from_millis(100);
/// So a longer gap between two readings was a suspension.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(running_time())
    }

    pub fn elapsed(self) -> Duration {
        running_time() - self.0
    }
}

fn running_time() -> Duration {
    static LAST_READING: LazyLock<Mutex<(Instant, Duration)>> = LazyLock::new(|| {
        thread::spawn(|| {
            loop {
                thread::sleep(TICK);
                running_time();
            }
        });
        Mutex::new((Instant::now(), Duration::ZERO))
    });
    let (read_at, total) = &mut *LAST_READING.lock().expect("nothing panics under this lock");
    let now = Instant::now();
    *total += (now - std::mem::replace(read_at, now)).min(LONGEST_GAP);
    *total
}
