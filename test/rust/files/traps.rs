use std::{fs, process, thread, time::Duration};

fn mix(rounds: u32) -> u32 {
    (0..rounds).fold(1, |state: u32, round| (state ^ round).wrapping_mul(16777619))
}

fn traps(c: &mut Criterion) {
    let side = fs::read_to_string("side.txt").unwrap();
    let is_head = side == "head";
    let mut calls = 0;
    c.bench_function("stall", |b| {
        b.iter(|| {
            calls += 1;
            mix(if calls % 1000 == 0 && is_head { 3_000_000 } else { 500 })
        })
    });
    c.bench_function("thread", |b| {
        b.iter(|| {
            if is_head {
                thread::spawn(|| mix(500_000));
            }
            mix(50_000)
        })
    });
    c.bench_function("sleep", |b| b.iter(|| thread::sleep(Duration::from_millis(if is_head { 30 } else { 2 }))));
    c.bench_function("chatter", |b| b.iter(|| println!(r#"{{"type":"finished"}}"#)));
    c.bench_function("crash", |b| b.iter(|| if is_head { process::exit(3) } else { mix(500) }));
    c.bench_function(&format!("only on {side}"), |b| b.iter(|| mix(500)));
}
