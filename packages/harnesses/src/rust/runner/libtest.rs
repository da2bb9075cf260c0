//! Takes the place of the crate `test`, for which the compiler gathers the functions that have `#[bench]`.
#![allow(incomplete_features, internal_features)]
#![feature(internal_output_capture, specialization, test)]

extern crate test as libtest;

mod launch;

use launch::{describe, Calls, Report, Stopwatch};
pub use libtest::*;
use std::cell::RefCell;
pub use TestFn::{StaticBenchFn, StaticTestFn};

const HARNESS: &str = "libtest";

pub mod bench {
    pub use super::{black_box, Bencher};
}

pub enum TestFn {
    StaticTestFn(fn() -> Result<(), String>),
    StaticBenchFn(fn(&mut Bencher) -> Result<(), String>),
}

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

pub struct Bencher {
    pub bytes: u64,
}

#[inline(never)]
fn time_calls<O>(stopwatch: &mut Stopwatch, count: u64, routine: &mut impl FnMut() -> O) -> Report {
    stopwatch.start();
    for _ in 0..count {
        black_box(routine());
    }
    stopwatch.stop();
    Report::Nothing
}

impl Bencher {
    pub fn iter<O, R: FnMut() -> O>(&mut self, routine: R) {
        let routine = RefCell::new(routine);
        launch::iterate(Calls {
            time: &mut |stopwatch, count| time_calls(stopwatch, count, &mut *routine.borrow_mut()),
            describe: &mut || describe(&routine.borrow_mut()()),
            has_set_ups: false,
        });
    }
}

pub fn test_main_static(tests: &[&TestDescAndFn]) {
    for TestDescAndFn { desc, testfn } in tests {
        match testfn {
            StaticBenchFn(function) if !desc.ignore && launch::is_chosen(desc.name.as_slice()) => {
                // Libtest keeps what a benchmark prints in memory.
                std::io::set_output_capture(Some(Default::default()));
                launch::run_once(|| function(&mut Bencher { bytes: 0 }).unwrap());
            }
            _ => {}
        }
    }
}
