//! For a profile: when the timed stretches ran, and what they used.

use super::system::{self, OWN};
use std::io::{Read, Write};

const TO_PERF: i32 = 5;
const FROM_PERF: i32 = 6;
/// Later stretches are counted, but their samples are left out.
const MOST_WINDOWS: usize = 1 << 17;

pub struct Meter {
    switches_perf: bool,
    windows: Vec<[u64; 2]>,
    opened: [u64; 4],
    totals: [u64; 4],
}

fn read_usage() -> [u64; 4] {
    let usage = system::usage(OWN);
    [usage.user_ns, usage.kernel_ns, usage.minor_faults + usage.major_faults, usage.sleeps]
}

impl Meter {
    pub fn new(switches_perf: bool) -> Self {
        Self { switches_perf, windows: Vec::with_capacity(MOST_WINDOWS), opened: [0; 4], totals: [0; 4] }
    }

    fn tell(&self, command: &[u8]) {
        if self.switches_perf && system::file(TO_PERF).write_all(command).is_ok() {
            let _ = system::file(FROM_PERF).read_exact(&mut [0; b"ack\n\0".len()]);
        }
    }

    pub fn open(&mut self) {
        self.tell(b"enable\n");
        self.opened = read_usage();
    }

    pub fn close(&mut self, start: u64, end: u64) {
        for ((total, closed), opened) in self.totals.iter_mut().zip(read_usage()).zip(self.opened) {
            *total += closed.saturating_sub(opened);
        }
        self.tell(b"disable\n");
        if self.windows.len() < MOST_WINDOWS {
            self.windows.push([start, end]);
        }
    }

    pub fn answer(&self) -> String {
        let [user, kernel, faults, switches] = self.totals;
        let usage = format!(
            r#""userNs":{},"kernelNs":{},"pageFaults":{},"contextSwitches":{}"#,
            user, kernel, faults, switches
        );
        format!(r#"{{"type":"profiled","notes":[],"windows":{:?},"usage":{{{}}}}}"#, self.windows, usage)
    }
}
