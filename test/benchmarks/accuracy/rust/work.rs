//! Eight kinds of work. Each but `tiny` repeats one unit `UNITS` times.
use std::collections::HashMap;
use std::fmt::Write;
use std::hint::black_box;

const UNITS: usize = include!("units.rs");

/// The number is hidden from the compiler, so that a change of it changes no code.
fn repeat<T>(mut unit: impl FnMut(usize) -> T) {
    for index in 0..black_box(UNITS) {
        black_box(unit(index));
    }
}

pub fn tiny(a: u64, b: u64) -> u64 {
    (a.rotate_left(5) ^ b) % (b | 1)
}

pub fn arithmetic(data: &[u32]) {
    repeat(|_| black_box(data).iter().fold(0u32, |hash, n| hash.wrapping_mul(31).rotate_left(3) ^ n));
}

pub fn strings() {
    repeat(|_| {
        let mut text = String::new();
        write!(text, "{} of {:?}", black_box(123_456), black_box("a line")).unwrap();
        text.to_uppercase()
    });
}

pub fn allocation() {
    repeat(|_| (0..black_box(16u64)).map(Box::new).collect::<Vec<_>>());
}

pub fn maps(keys: &[u32]) {
    repeat(|_| black_box(keys).iter().map(|key| (key, ())).collect::<HashMap<_, _>>());
}

pub fn parsing(line: &str) {
    repeat(|_| black_box(line).split(',').filter_map(|field| field.parse::<f64>().ok()).sum::<f64>());
}

pub fn sorting(data: &[u32], room: &mut [u32]) {
    repeat(|_| {
        room.copy_from_slice(black_box(data));
        room.sort_unstable();
    });
}

pub fn memory(data: &[u64]) {
    repeat(|_| black_box(data).iter().sum::<u64>());
}
