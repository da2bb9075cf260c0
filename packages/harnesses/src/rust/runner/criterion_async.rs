//! Each slice is one future for the user's executor, as each of criterion's samples is.

use super::launch::describe;
use super::{inputs, serve, serve_custom, sizes, Batches};
use crate::async_executor::AsyncExecutor;
use crate::measurement::Measurement;
use crate::{black_box, AsyncBencher, BatchSize};
use std::future::Future;

impl<'a, 'b, A: AsyncExecutor, M: Measurement> AsyncBencher<'a, 'b, A, M> {
    pub fn iter<O, R: FnMut() -> F, F: Future<Output = O>>(&mut self, routine: R) {
        let runner = &self.runner;
        serve(
            self.b.measurement,
            false,
            routine,
            |routine, mut timer, count| {
                runner.block_on(async {
                    let started = timer.start();
                    for _ in 0..count {
                        black_box(routine().await);
                    }
                    timer.stop(started);
                    timer.report()
                })
            },
            |routine| runner.block_on(async { describe(&routine().await) }),
        );
    }

    pub fn iter_custom<R: FnMut(u64) -> F, F: Future<Output = M::Value>>(&mut self, mut routine: R) {
        serve_custom(self.b.measurement, |count| self.runner.block_on(async { routine(count).await }));
    }

    pub fn iter_batched<I, O, S, R, F>(&mut self, setup: S, routine: R, size: BatchSize)
    where
        S: FnMut() -> I,
        R: FnMut(I) -> F,
        F: Future<Output = O>,
    {
        let (runner, mut batches) = (&self.runner, Batches::new(size));
        serve(
            self.b.measurement,
            true,
            (setup, routine),
            |(setup, routine), mut timer, count| {
                batches.run(count, |size| {
                    runner.block_on(async {
                        for size in sizes(count, size) {
                            let (mut inputs, mut outputs) = (inputs(size, setup), Vec::with_capacity(size));
                            let started = timer.start();
                            for input in inputs.drain(..) {
                                outputs.push(routine(input).await);
                            }
                            timer.stop(started);
                            black_box(outputs);
                        }
                        timer.report()
                    })
                })
            },
            |(setup, routine)| runner.block_on(async { describe(&routine(setup()).await) }),
        );
    }

    pub fn iter_batched_ref<I, O, S, R, F>(&mut self, setup: S, routine: R, size: BatchSize)
    where
        S: FnMut() -> I,
        R: FnMut(&mut I) -> F,
        F: Future<Output = O>,
    {
        let (runner, mut batches) = (&self.runner, Batches::new(size));
        serve(
            self.b.measurement,
            true,
            (setup, routine),
            |(setup, routine), mut timer, count| {
                batches.run(count, |size| {
                    runner.block_on(async {
                        for size in sizes(count, size) {
                            let (mut inputs, mut outputs) = (inputs(size, setup), Vec::with_capacity(size));
                            let started = timer.start();
                            for input in &mut inputs {
                                outputs.push(routine(input).await);
                            }
                            timer.stop(started);
                            black_box(outputs);
                        }
                        timer.report()
                    })
                })
            },
            |(setup, routine)| runner.block_on(async { describe(&routine(&mut setup()).await) }),
        );
    }
}
