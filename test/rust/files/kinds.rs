use criterion::async_executor::AsyncExecutor;
use criterion::measurement::{Measurement, ValueFormatter};
use criterion::{criterion_group, criterion_main, BatchSize, BenchmarkId, Criterion, Throughput};
use std::future::Future;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::{fs, process, thread::sleep, time::Duration};

const PAUSE: Duration = Duration::from_millis(2);

struct Polling;
impl Wake for Polling {
    fn wake(self: Arc<Self>) {}
}
impl AsyncExecutor for Polling {
    fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        match Box::pin(future).as_mut().poll(&mut Context::from_waker(&Arc::new(Polling).into())) {
            Poll::Ready(value) => value,
            Poll::Pending => unreachable!(),
        }
    }
}

static PROBES: AtomicU64 = AtomicU64::new(0);
struct Probes;
impl Measurement for Probes {
    type Intermediate = u64;
    type Value = u64;
    fn start(&self) -> u64 { PROBES.load(Relaxed) }
    fn end(&self, start: u64) -> u64 { PROBES.load(Relaxed) - start }
    fn add(&self, a: &u64, b: &u64) -> u64 { a + b }
    fn zero(&self) -> u64 { 0 }
    fn to_f64(&self, value: &u64) -> f64 { *value as f64 }
    fn formatter(&self) -> &dyn ValueFormatter { self }
}
impl ValueFormatter for Probes {
    fn scale_values(&self, _: f64, _: &mut [f64]) -> &'static str { "probes" }
    fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str { "probes" }
    fn scale_for_machines(&self, _: &mut [f64]) -> &'static str { "probes" }
}

/// Notes when it is made and dropped.
struct Resource;
fn note(event: &str) {
    let file = fs::OpenOptions::new().append(true).create(true).open(include_str!("../events.txt"));
    file.unwrap().write_all(format!("{} {event}\n", process::id()).as_bytes()).unwrap();
}
impl Drop for Resource {
    fn drop(&mut self) { note("dropped") }
}

fn kinds(c: &mut Criterion) {
    let has_channel = process::Command::new("sh").args(["-c", ": >&4"]).output().unwrap().status.success();
    assert!(!has_channel);
    let mut group = c.benchmark_group("group");
    group.throughput(Throughput::Bytes(8));
    group.bench_with_input(BenchmarkId::new("\"odd\" \\ é", 8), &8, |b, size| {
        note("made");
        let _resource = Resource;
        b.iter(|| sleep(10 * PAUSE));
        b.iter(|| my_crate::answer() + size);
    });
    group.finish();
    c.bench_function("batched", |b| b.iter_batched(|| sleep(PAUSE / 10), |()| my_crate::table(), BatchSize::PerIteration));
    // The rest need no base to be compared with.
    if my_crate::answer() == 1 {
        return;
    }
    c.bench_function("custom", |b| b.iter_custom(|count| Duration::from_micros(700 * count)));
    c.bench_function("async", |b| b.to_async(Polling).iter_batched_ref(|| sleep(PAUSE), |()| async { sleep(PAUSE / 4) }, BatchSize::SmallInput));
    c.bench_function("panics", |b| b.iter(|| panic!("out of luck")));
}

fn counted(c: &mut Criterion<Probes>) {
    c.bench_function("counted", |b| b.iter_batched_ref(|| PROBES.fetch_add(100, Relaxed), |_| { PROBES.fetch_add(3, Relaxed); }, BatchSize::LargeInput));
}

criterion_group!(timed, kinds);
criterion_group! { name = probed; config = Criterion::default().with_measurement(Probes); targets = counted }
criterion_main!(timed, probed);
