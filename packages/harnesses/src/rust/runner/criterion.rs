//! Becomes a module of criterion, whose methods of these names `criterion.sed` has renamed. The loops match its own.

mod launch;

use self::launch::{describe, Calls, Report, Stopwatch};
use crate::measurement::{Measurement, WallTime};
use crate::{black_box, BatchSize, Bencher, Criterion};
use std::any::type_name;
use std::cell::RefCell;
use std::time::{Duration, Instant};

#[cfg(feature = "async")]
mod criterion_async;

const HARNESS: &str = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));
/// Criterion's usual measurement time over its usual number of samples.
const SAMPLE_SECONDS: f64 = 0.05;

impl<M: Measurement> Criterion<M> {
    pub(crate) fn filter_matches(&self, id: &str) -> bool {
        launch::is_chosen(id)
    }
}

/// In place of criterion's analysis, which would take longer to compile than the benchmarks do.
pub(crate) fn run(mut warm_up: impl FnMut(Duration) -> (u64, u64)) -> ! {
    loop {
        warm_up(Duration::from_secs(1));
    }
}

fn is_wall_time<M>() -> bool {
    type_name::<M>() == type_name::<WallTime>()
}

/// Runs a measurement of the user's own beside the stopwatch.
struct Timer<'a, M: Measurement> {
    stopwatch: &'a mut Stopwatch,
    measurement: &'a M,
    total: M::Value,
}

impl<'a, M: Measurement> Timer<'a, M> {
    fn new(stopwatch: &'a mut Stopwatch, measurement: &'a M) -> Self {
        Timer { stopwatch, measurement, total: measurement.zero() }
    }

    #[inline(always)]
    fn start(&mut self) -> Option<M::Intermediate> {
        let is_own = !is_wall_time::<M>();
        self.stopwatch.start();
        is_own.then(|| self.measurement.start())
    }

    #[inline(always)]
    fn stop(&mut self, started: Option<M::Intermediate>) {
        if let Some(started) = started {
            self.total = self.measurement.add(&self.total, &self.measurement.end(started));
        }
        self.stopwatch.stop();
    }

    fn report(&self) -> Report {
        if is_wall_time::<M>() {
            Report::Nothing
        } else {
            report_of(self.measurement, &self.total)
        }
    }
}

fn report_of<M: Measurement>(measurement: &M, value: &M::Value) -> Report {
    let mut amount = [measurement.to_f64(value)];
    if is_wall_time::<M>() {
        return Report::Nanoseconds(amount[0]);
    }
    let unit = measurement.formatter().scale_for_machines(&mut amount);
    Report::Amount(amount[0], unit)
}

/// A batch is as large as in one of criterion's samples, where a slice has room, since its size shows in the caches.
struct Batches {
    size: BatchSize,
    calls_in_sample: u64,
}

impl Batches {
    fn new(size: BatchSize) -> Self {
        Batches { size, calls_in_sample: 1 }
    }

    fn run(&mut self, count: u64, slice: impl FnOnce(u64) -> Report) -> Report {
        let size = self.size.iters_per_batch(self.calls_in_sample);
        assert!(size != 0, "Batch size must not be zero.");
        let started = Instant::now();
        let report = slice(size);
        self.calls_in_sample = (count as f64 * SAMPLE_SECONDS / started.elapsed().as_secs_f64()).clamp(1.0, 1e9) as u64;
        report
    }
}

fn sizes(count: u64, size: u64) -> impl Iterator<Item = usize> {
    (0..count).step_by(size as usize).map(move |done| size.min(count - done) as usize)
}

fn inputs<I>(size: usize, setup: &mut impl FnMut() -> I) -> Vec<I> {
    black_box((0..size).map(|_| setup()).collect())
}

#[inline(never)]
fn time_calls<M: Measurement, O>(mut timer: Timer<'_, M>, count: u64, routine: &mut impl FnMut() -> O) -> Report {
    let started = timer.start();
    for _ in 0..count {
        black_box(routine());
    }
    timer.stop(started);
    timer.report()
}

#[inline(never)]
fn time_batches<M: Measurement, I, O>(
    mut timer: Timer<'_, M>,
    (count, size): (u64, u64),
    setup: &mut impl FnMut() -> I,
    routine: &mut impl FnMut(I) -> O,
) -> Report {
    if size == 1 {
        for _ in 0..count {
            let input = black_box(setup());
            let started = timer.start();
            let output = routine(input);
            timer.stop(started);
            black_box(output);
        }
    } else {
        for size in sizes(count, size) {
            let (inputs, mut outputs) = (inputs(size, setup), Vec::with_capacity(size));
            let started = timer.start();
            outputs.extend(inputs.into_iter().map(&mut *routine));
            timer.stop(started);
            black_box(outputs);
        }
    }
    timer.report()
}

#[inline(never)]
fn time_batches_by_reference<M: Measurement, I, O>(
    mut timer: Timer<'_, M>,
    (count, size): (u64, u64),
    setup: &mut impl FnMut() -> I,
    routine: &mut impl FnMut(&mut I) -> O,
) -> Report {
    if size == 1 {
        for _ in 0..count {
            let mut input = black_box(setup());
            let started = timer.start();
            let output = routine(&mut input);
            timer.stop(started);
            black_box((output, input));
        }
    } else {
        for size in sizes(count, size) {
            let (mut inputs, mut outputs) = (inputs(size, setup), Vec::with_capacity(size));
            let started = timer.start();
            outputs.extend(inputs.iter_mut().map(&mut *routine));
            timer.stop(started);
            black_box(outputs);
        }
    }
    timer.report()
}

/// `state` holds the user's closures, which both kinds of call need.
fn serve<M: Measurement, S>(
    measurement: &M,
    has_set_ups: bool,
    state: S,
    mut time: impl FnMut(&mut S, Timer<'_, M>, u64) -> Report,
    mut call: impl FnMut(&mut S) -> Option<String>,
) {
    let state = RefCell::new(state);
    launch::iterate(Calls {
        time: &mut |stopwatch, count| time(&mut state.borrow_mut(), Timer::new(stopwatch, measurement), count),
        describe: &mut || call(&mut state.borrow_mut()),
        has_set_ups,
    });
}

fn serve_custom<M: Measurement>(measurement: &M, routine: impl FnMut(u64) -> M::Value) {
    serve(
        measurement,
        false,
        routine,
        |routine, timer, count| {
            timer.stopwatch.start();
            let value = routine(count);
            timer.stopwatch.stop();
            report_of(measurement, &value)
        },
        |_| None,
    );
}

impl<'a, M: Measurement> Bencher<'a, M> {
    pub fn iter<O, R: FnMut() -> O>(&mut self, routine: R) {
        let time = |routine: &mut R, timer: Timer<'_, M>, count| time_calls(timer, count, routine);
        serve(self.measurement, false, routine, time, |routine| describe(&routine()));
    }

    pub fn iter_custom<R: FnMut(u64) -> M::Value>(&mut self, routine: R) {
        serve_custom(self.measurement, routine);
    }

    pub fn iter_batched<I, O, S: FnMut() -> I, R: FnMut(I) -> O>(&mut self, setup: S, routine: R, size: BatchSize) {
        let mut batches = Batches::new(size);
        serve(
            self.measurement,
            true,
            (setup, routine),
            |(setup, routine), timer, count| {
                batches.run(count, |size| time_batches(timer, (count, size), setup, routine))
            },
            |(setup, routine)| describe(&routine(setup())),
        );
    }

    pub fn iter_batched_ref<I, O, S, R>(&mut self, setup: S, routine: R, size: BatchSize)
    where
        S: FnMut() -> I,
        R: FnMut(&mut I) -> O,
    {
        let mut batches = Batches::new(size);
        serve(
            self.measurement,
            true,
            (setup, routine),
            |(setup, routine), timer, count| {
                batches.run(count, |size| time_batches_by_reference(timer, (count, size), setup, routine))
            },
            |(setup, routine)| {
                let mut input = setup();
                describe(&routine(&mut input)).or_else(|| describe(&input))
            },
        );
    }

    /// Criterion calls this after the benchmark's function.
    pub(crate) fn assert_iterated(&mut self) {
        launch::end_of_function();
    }
}
