//! Shares jobs out among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

/// Each worker takes the next job as it comes free. The results are in the order of `jobs`.
pub fn share_out<W: Send, J: Sync, T: Send>(
    workers: &mut [W],
    jobs: &[J],
    work: impl Fn(&mut W, &J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let take_jobs = |worker: &mut W| -> Result<Vec<(usize, T)>> {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < jobs.len());
        indices.map(|index| Ok((index, work(worker, &jobs[index])?))).collect()
    };
    let (first, others) = workers.split_first_mut().expect("there is a worker");
    let mut all = thread::scope(|scope| -> Result<_> {
        let threads: Vec<_> = others.iter_mut().map(|worker| scope.spawn(|| take_jobs(worker))).collect();
        let mut all = take_jobs(first)?;
        for thread in threads {
            all.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(all)
    })?;
    all.sort_by_key(|(index, _)| *index);
    Ok(all.into_iter().map(|(_, result)| result).collect())
}
