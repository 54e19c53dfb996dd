//! Code in tasks, which threads share.
//!
//! A task is a small program with a frame of its own. It copies its operands from the results of earlier tasks, so no
//! two threads write to the same memory. Each thread takes the first task that is ready. Which one that is varies from
//! run to run, but never with a value.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{PoisonError, RwLock};

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;

use super::frame::Frame;
use super::translation::Translation;
use crate::cache::Footprint;
use crate::scratch::Scratch;

/// The count of missing sources of a task that a thread has taken.
const TAKEN: u32 = u32::MAX;
/// How often a thread looks for a task in vain before it lets others have its core.
const SPINS: u32 = 200;

pub struct Task {
    pub translation: Translation,
    /// Each input among the results of a task, or else among the inputs of the program. Those of one source are together.
    pub imports: Vec<(Option<usize>, Range<usize>)>,
    /// The words of each output.
    pub exports: Vec<usize>,
    /// The tasks that it reads, and those that read it.
    pub sources: Vec<usize>,
    pub readers: Vec<usize>,
}

pub struct TaskCode {
    /// Each comes after its sources. The last gives the outputs of the program.
    pub tasks: Vec<Task>,
    pub threads: usize,
}

struct Progress {
    /// The sources that are not done.
    missing: AtomicU32,
    /// The readers that have yet to copy its results, which the last one frees.
    unread: AtomicU32,
    results: RwLock<Words>,
}

struct Run<'a> {
    tasks: &'a [Task],
    progress: Vec<Progress>,
    inputs: &'a [u64],
    flags: &'a [u64],
    /// The largest frame.
    words: usize,
    stopped: AtomicBool,
}

/// Stops the other threads if its own is interrupted or panics, so that none waits for a task that is never done.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Run<'_> {
    /// Does tasks until all are taken, and tells `report` the cycles of each before it starts.
    fn work(&self, report: impl Fn(f64) -> Result<(), Interrupted>) -> Result<(), Interrupted> {
        let alarm = Alarm(&self.stopped);
        let mut scratch = Scratch::take(self.words);
        let mut first = 0;
        let mut idle = 0;
        while first < self.tasks.len() && !self.stopped.load(Relaxed) {
            let missing = |index: usize| &self.progress[index].missing;
            // Only a task that looks ready is written to, so a waiting thread disturbs no other.
            let take = |&index: &usize| {
                missing(index).load(Relaxed) == 0
                    && missing(index).compare_exchange(0, TAKEN, Acquire, Relaxed).is_ok()
            };
            if missing(first).load(Relaxed) == TAKEN {
                first += 1;
            } else if let Some(index) = (first..self.tasks.len()).find(take) {
                report(self.tasks[index].translation.cycles)?;
                self.execute(index, scratch.words_mut());
                idle = 0;
            } else if idle < SPINS {
                idle += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        }
        std::mem::forget(alarm);
        Ok(())
    }

    fn execute(&self, index: usize, words: &mut [u64]) {
        let task = &self.tasks[index];
        let frame = &task.translation.frame;
        let results = |index: usize| &self.progress[index].results;
        let mut slots = words.chunks_mut(frame.stride);
        for imports in task.imports.chunk_by(|a, b| a.0 == b.0) {
            let source =
                imports[0].0.map(|source| results(source).read().unwrap_or_else(PoisonError::into_inner));
            let from = source.as_ref().map_or(self.inputs, |source| source);
            for ((_, range), slot) in imports.iter().zip(&mut slots) {
                slot[..range.len()].copy_from_slice(&from[range.clone()]);
            }
        }
        for &source in
            task.sources.iter().filter(|&&source| self.progress[source].unread.fetch_sub(1, AcqRel) == 1)
        {
            *results(source).write().unwrap_or_else(PoisonError::into_inner) = Words::default();
        }
        task.translation.run(words, self.flags);
        let mut exported = Words::with_capacity(task.exports.iter().sum());
        for (slot, &len) in words[frame.outputs.clone()].chunks(frame.stride).zip(&task.exports) {
            exported.extend_from_slice(&slot[..len]);
        }
        *results(index).write().unwrap_or_else(PoisonError::into_inner) = exported;
        task.readers.iter().for_each(|&reader| _ = self.progress[reader].missing.fetch_sub(1, AcqRel));
    }
}

impl TaskCode {
    /// Sets the outputs in the program's own frame from its inputs.
    pub fn run(
        &self,
        frame: &Frame,
        words: &mut [u64],
        flags: &[u64],
        context: &Context,
    ) -> Result<(), Interrupted> {
        // The helpers may take every task, so the context is asked at least here.
        context.advance(0.0)?;
        let (inputs, outputs) = words.split_at_mut(frame.input_words);
        let start = |task: &Task| Progress {
            missing: AtomicU32::new(task.sources.len() as u32),
            unread: AtomicU32::new(task.readers.len() as u32),
            results: RwLock::default(),
        };
        let mut run = Run {
            tasks: &self.tasks,
            progress: self.tasks.iter().map(start).collect(),
            inputs,
            flags,
            words: self.tasks.iter().map(|task| task.translation.frame.words).max().unwrap_or(0),
            stopped: AtomicBool::new(false),
        };
        // Only this thread may call the monitor, so it counts the others' work as equal to its own.
        let lead = |threads: usize| run.work(|cycles| context.advance(cycles * threads as f64));
        context.with_helpers(self.threads, || _ = run.work(|_| Ok(())), lead)?;
        let last = run.progress.pop().expect("there is a last task").results;
        outputs.copy_from_slice(&last.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let bytes = |task: &Task| {
            let lists = [&task.exports, &task.sources, &task.readers].map(Footprint::heap_bytes);
            size_of::<Task>()
                + task.translation.heap_bytes()
                + size_of_val(&*task.imports)
                + lists.iter().sum::<usize>()
        };
        self.tasks.iter().map(bytes).sum()
    }
}
