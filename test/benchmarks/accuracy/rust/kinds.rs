use criterion::{criterion_group, criterion_main, BatchSize, Criterion};
use std::hint::black_box;

fn kinds(c: &mut Criterion) {
    let numbers: Vec<u32> = (0..200).map(|index| index * 7919 % 10007).collect();
    c.bench_function("tiny", |b| b.iter(|| subject::tiny(black_box(u64::MAX), black_box(977))));
    c.bench_function("arithmetic", |b| b.iter(|| subject::arithmetic(&numbers)));
    c.bench_function("strings", |b| b.iter(subject::strings));
    c.bench_function("allocation", |b| b.iter(subject::allocation));
    c.bench_function("maps", |b| b.iter(|| subject::maps(&numbers[..24])));
    c.bench_function("parsing", |b| b.iter(|| subject::parsing("1.5,22,3e8,name,0.0625,-17")));
    c.bench_function("sorting", |b| {
        b.iter_batched_ref(|| numbers.clone(), |room| subject::sorting(&numbers, room), BatchSize::SmallInput)
    });
    c.bench_function("memory", |b| {
        let data = vec![1; 1 << 14];
        b.iter(|| subject::memory(&data))
    });
}

criterion_group!(benches, kinds);
criterion_main!(benches);
