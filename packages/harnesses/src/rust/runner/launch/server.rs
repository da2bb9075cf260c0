//! Answers the requests for the selected benchmark.

use super::channel::{self, quoted, Request};
use super::profile::Meter;
use super::stopwatch::Stopwatch;
use super::system::{now, MONOTONIC, PROCESS_CPU};
use std::fmt::{self, Write};

pub const FINISHED: &str = r#"{"type":"finished","warnings":[]}"#;

const MOST_FIRST_CALLS: usize = 12;
const FIRST_CALLS_NS: u64 = 50_000_000;

/// What a harness was given to measure.
pub struct Calls<'a> {
    /// Makes so many calls, and runs the stopwatch while they do.
    pub time: &'a mut dyn FnMut(&mut Stopwatch, u64) -> Report,
    /// Makes one, and describes its result.
    pub describe: &'a mut dyn FnMut() -> Option<String>,
    pub has_set_ups: bool,
}

/// What the benchmark has measured by itself, over all the calls of a slice.
pub enum Report {
    Nothing,
    Nanoseconds(f64),
    Amount(f64, &'static str),
}

pub fn serve_slices(calls: Calls<'_>) {
    let mut stopwatch = Stopwatch::new(calls.has_set_ups);
    let (mut request, mut answer) = (Vec::with_capacity(256), String::with_capacity(1024));
    // The least, since the rest grows with the number of calls.
    let mut set_up_ns = f64::MAX;
    channel::send(&format!(r#"{{"type":"selected","loadNs":{}}}"#, now(PROCESS_CPU)));
    loop {
        match channel::receive(&mut request) {
            Request::Slice { count, is_empty, reads_all } => {
                stopwatch.reset(reads_all);
                let report = if is_empty { time_nothing(&mut stopwatch) } else { (calls.time)(&mut stopwatch, count) };
                answer.clear();
                let _ = write_timed(&mut answer, count, &stopwatch, report, &mut set_up_ns);
                channel::send_line(&answer);
            }
            Request::StartProfile { switches_perf } => {
                stopwatch.meter = Some(Meter::new(switches_perf));
                channel::send(r#"{"type":"profiling"}"#);
            }
            Request::StopProfile => channel::send(&stopwatch.meter.take().map(|one| one.answer()).unwrap_or_default()),
            _ => return,
        }
    }
}

/// The harness's own times include its loop.
fn time_nothing(stopwatch: &mut Stopwatch) -> Report {
    stopwatch.start();
    stopwatch.stop();
    Report::Nothing
}

fn write_timed(answer: &mut String, count: u64, watch: &Stopwatch, report: Report, set_up_ns: &mut f64) -> fmt::Result {
    let elapsed_ns = watch.wall_ns as f64;
    let mut wall_ns = elapsed_ns;
    write!(answer, r#"{{"type":"timed","operations":{}"#, count)?;
    match report {
        Report::Nanoseconds(reported) => {
            wall_ns = reported;
            *set_up_ns = set_up_ns.min(elapsed_ns - reported).max(0.0);
            write!(answer, r#","setUpNs":{}"#, set_up_ns)?;
        }
        Report::Amount(total, unit) if total.is_finite() => {
            let name = quoted(&format!("{:.28}/op", unit));
            write!(answer, r#","metrics":[{{"name":{},"value":{}}}]"#, name, total / count as f64)?;
        }
        _ => {}
    }
    write!(answer, r#","wallNs":{}"#, wall_ns)?;
    // A time that is longer than the slice, such as a sum over threads, is not this process's to account for.
    if wall_ns <= elapsed_ns {
        watch.write_readings(answer)?;
    }
    answer.write_str("}\n")
}

pub fn serve_first_calls(calls: Calls<'_>) {
    let started = now(MONOTONIC);
    let mut outputs: Vec<String> = Vec::new();
    while outputs.is_empty() || (outputs.len() < MOST_FIRST_CALLS && now(MONOTONIC) - started < FIRST_CALLS_NS) {
        outputs.push((calls.describe)().map_or("null".into(), |text| quoted(&text)));
    }
    channel::send(&format!(r#"{{"type":"called","usedUp":null,"outputs":[{}]}}"#, outputs.join(",")));
}
