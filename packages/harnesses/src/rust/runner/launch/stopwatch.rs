//! Times the stretches of a slice, and reads the kernel's counters around them.

use super::profile::Meter;
use super::system::{self, now, CHILDREN, MONOTONIC, OWN, PROCESS_CPU, THREAD_CPU};
use std::fmt::Write;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;

/// Readings around each of many short stretches would slow the calls. Less than this holds no turn of another program.
const LONG_NS: u64 = 200_000;

const NAMES: [&str; 6] = ["cpuNs", "runNs", "waitNs", "sleeps", "othersWaitNs", "childFaults"];
type Reading = [u64; 6];

#[derive(Default)]
pub struct Stopwatch {
    /// Set-ups come between its stretches.
    is_summed: bool,
    reads_all: bool,
    schedstat: Option<File>,
    /// The latest reading before a stretch, and its time.
    mark: (Reading, u64),
    started: u64,
    start: Reading,
    end: Reading,
    pub wall_ns: u64,
    pub(super) meter: Option<Meter>,
}

fn wait_ns(schedstat: &File) -> u64 {
    let mut text = [0; 96];
    let length = schedstat.read_at(&mut text, 0).unwrap_or(0);
    let second = std::str::from_utf8(&text[..length]).ok().and_then(|text| text.split(' ').nth(1));
    second.and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn others_wait_ns() -> u64 {
    let own = fs::read_link("/proc/thread-self").unwrap_or_default();
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let others = threads.filter(|thread| !own.ends_with(thread.file_name()));
    others.filter_map(|thread| File::open(thread.path().join("schedstat")).ok()).map(|file| wait_ns(&file)).sum()
}

fn has_children() -> bool {
    matches!(File::open("/proc/thread-self/children").and_then(|mut file| file.read(&mut [0])), Ok(1))
}

fn add(sum: &mut Reading, reading: Reading) {
    sum.iter_mut().zip(reading).for_each(|(total, value)| *total += value);
}

impl Stopwatch {
    pub(super) fn new(is_summed: bool) -> Self {
        Self { is_summed, schedstat: File::open("/proc/thread-self/schedstat").ok(), ..Self::default() }
    }

    pub(super) fn reset(&mut self, reads_all: bool) {
        (self.reads_all, self.wall_ns, self.start, self.end, self.mark.1) = (reads_all, 0, [0; 6], [0; 6], 0);
    }

    /// The costly counters are read furthest from the calls.
    fn read(&self, order: [usize; 6]) -> Reading {
        let mut reading = [0; 6];
        for index in order {
            reading[index] = match (NAMES[index], &self.schedstat) {
                ("cpuNs", _) => now(PROCESS_CPU),
                ("runNs", _) => now(THREAD_CPU),
                ("waitNs", Some(schedstat)) => wait_ns(schedstat),
                ("sleeps", _) => system::usage(OWN).sleeps,
                ("othersWaitNs", _) if self.reads_all => others_wait_ns(),
                ("childFaults", _) if self.reads_all => system::usage(CHILDREN).minor_faults,
                _ => 0,
            };
        }
        reading
    }

    #[inline(never)]
    pub fn start(&mut self) {
        if let Some(meter) = &mut self.meter {
            meter.open();
        }
        self.started = now(MONOTONIC);
        if self.started - self.mark.1 > LONG_NS {
            let reading = self.read([4, 5, 3, 2, 0, 1]);
            self.started = now(MONOTONIC);
            self.mark = (reading, self.started);
        }
    }

    #[inline(never)]
    pub fn stop(&mut self) {
        let stopped = now(MONOTONIC);
        let running = |ns| [ns, ns, 0, 0, 0, 0];
        let wall_ns = stopped - self.started;
        if wall_ns > LONG_NS || !self.is_summed {
            let reading = self.read([1, 0, 2, 3, 5, 4]);
            add(&mut self.end, reading);
            add(&mut self.start, self.mark.0);
            add(&mut self.start, running(self.started - self.mark.1));
        } else {
            add(&mut self.end, running(wall_ns));
        }
        self.wall_ns += wall_ns;
        if let Some(meter) = &mut self.meter {
            meter.close(self.started, stopped);
        }
    }

    pub(super) fn write_readings(&self, answer: &mut String) -> std::fmt::Result {
        if self.schedstat.is_none() {
            return Ok(());
        }
        let has_child = self.reads_all && has_children();
        write!(answer, r#","readings":{{"areSums":{},"hasRunningChild":{}"#, self.is_summed, has_child)?;
        for (key, reading) in [("start", self.start), ("end", self.end)] {
            write!(answer, r#","{}":{{"#, key)?;
            for (name, value) in NAMES.iter().zip(reading) {
                write!(answer, r#""{}":{},"#, name, value)?;
            }
            answer.pop();
            answer.push('}');
        }
        answer.write_char('}')
    }
}
