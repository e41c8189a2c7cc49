//! Works on many files at once, and hands the results over in their order.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::{folder, interrupt};

/// Results are handed over in batches, since waking a thread costs more than searching a file.
const BATCHES_PER_THREAD: usize = 6;
/// How far the work may run ahead of a slow file or a slow reader. This bounds the memory.
const MOST_UNDER_WAY: usize = 4096;
/// Batches are sized to take about this long, so few large files and their results are in memory at
/// once.
const LONGEST_BATCH: Duration = Duration::from_millis(10);
/// The same as the main thread's, so that deep nesting behaves alike for any number of jobs.
const STACK_SIZE: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Workers {
    pub threads: usize,
}

impl Workers {
    pub fn pool(self) -> Result<rayon::ThreadPool> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(STACK_SIZE)
            .build()?)
    }

    /// Calls `work` for the `items` on any thread, and `take` with each result on this one.
    ///
    /// A panic becomes the error of that item alone. After Ctrl-C no new item is started, but the
    /// results of those already started still go to `take`.
    pub fn in_order<I: Send, T: Send>(
        self,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(&I) -> Result<T> + Sync,
        take: impl FnMut(I, Result<T>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.in_order_until(interrupt::is_pending, items, work, take)
    }

    /// Like `in_order`, for work that Ctrl-C must not cut short.
    pub fn finish_in_order<I: Send, T: Send>(
        self,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(&I) -> Result<T> + Sync,
        take: impl FnMut(I, Result<T>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.in_order_until(|| false, items, work, take)
    }

    fn in_order_until<I: Send, T: Send>(
        self,
        is_stopped: fn() -> bool,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(&I) -> Result<T> + Sync,
        mut take: impl FnMut(I, Result<T>) -> ControlFlow<()>,
    ) -> Result<()> {
        let work_on = |batch: Vec<I>| {
            let (start, begun) = (Instant::now(), batch.iter().take_while(|_| !is_stopped()));
            let results = begun.map(|item| contain_panic(|| work(item))).collect();
            Done { batch, results, time: start.elapsed() }
        };
        let mut take_all = |Done { batch, results, .. }: Done<I, T>| {
            batch.into_iter().zip(results).try_for_each(|(item, result)| take(item, result))
        };
        let mut items = items.into_iter().take_while(|_| !is_stopped()).fuse();
        let first: Vec<I> = items.by_ref().take(self.threads).collect();
        let threads = first.len();
        let mut items = first.into_iter().chain(items);
        if threads <= 1 {
            let mut batches = items.map(|item| vec![item]);
            let _ = folder::keeping_open(|| batches.try_for_each(|one| take_all(work_on(one))));
            return Ok(());
        }

        let window = threads * BATCHES_PER_THREAD;
        Self { threads }.pool()?.in_place_scope_fifo(|scope| {
            let work_on = &work_on;
            let mut begin = |size: usize| {
                let mut batch = Vec::with_capacity(size);
                batch.extend(items.by_ref().take(size));
                (!batch.is_empty()).then(|| {
                    let (sender, receiver) = mpsc::sync_channel(1);
                    let work = move || folder::keeping_open(|| work_on(batch));
                    scope.spawn_fifo(move |_| drop(sender.send(work())));
                    receiver
                })
            };
            let mut under_way: VecDeque<_> = (0..window).map_while(|_| begin(1)).collect();
            while let Some(receiver) = under_way.pop_front() {
                let done = receiver.recv()?;
                under_way.extend(begin(done.next_size().min(MOST_UNDER_WAY / window).max(1)));
                if take_all(done).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}

struct Done<I, T> {
    batch: Vec<I>,
    results: Vec<Result<T>>,
    time: Duration,
}

impl<I, T> Done<I, T> {
    /// Batches grow slowly, so that a short run is spread over all threads too.
    fn next_size(&self) -> usize {
        (self.batch.len() as f64 * LONGEST_BATCH.div_duration_f64(self.time).min(2.0)) as usize
    }
}

fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|payload| Err(anyhow!("a bug in llfix: {}", panic_message(&*payload))))
}

fn panic_message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("it panicked")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_a_panic_costs_one_item() {
        let mut expected: Vec<_> = (0..1000).map(Ok).collect();
        expected[500] = Err("a bug in llfix: unlucky 500".to_owned());
        for threads in [1, 7] {
            let mut results = Vec::new();
            let work =
                |&item: &usize| if item == 500 { panic!("unlucky {item}") } else { Ok(item) };
            let take = |_, result: Result<usize>| {
                results.push(result.map_err(|error| error.to_string()));
                ControlFlow::Continue(())
            };
            Workers { threads }.in_order(0..1000, work, take).unwrap();
            assert_eq!(results, expected);
        }
    }
}
