//! Requests come on descriptor 3, and answers go to descriptor 4.

use super::system;
use std::fmt::Write as _;
use std::io::{ErrorKind, Read, Write};

const REQUESTS: i32 = 3;
const ANSWERS: i32 = 4;

/// A name stays in JSON, as `quoted` gives it.
pub enum Request {
    Select(String),
    Call(String),
    Slice { count: u64, is_empty: bool, reads_all: bool },
    StartProfile { switches_perf: bool },
    StopProfile,
    Finish,
}

pub fn hide_from_children() {
    system::close_on_exec(REQUESTS);
    system::close_on_exec(ANSWERS);
}

/// False where the driver has gone.
fn read_line(line: &mut Vec<u8>) -> bool {
    line.clear();
    let mut part = [0; 256];
    while line.last() != Some(&b'\n') {
        match system::file(REQUESTS).read(&mut part) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return false,
            Ok(length) => line.extend_from_slice(&part[..length]),
        }
    }
    true
}

pub fn skip_request() {
    read_line(&mut Vec::new());
}

/// `line` is kept between requests, so that the benchmark has the heap to itself.
pub fn receive(line: &mut Vec<u8>) -> Request {
    if !read_line(line) {
        system::exit();
    }
    let text = std::str::from_utf8(line).unwrap_or_default();
    let after = |key| text.split_once(key).map_or("", |(_, rest)| rest);
    let word = |key| after(key).split(['"', ',', '}']).next().unwrap_or_default();
    let name = || after(r#""name":"#).trim_end_matches(['}', '\n']).to_owned();
    match word(r#""type":""#) {
        "select" => Request::Select(name()),
        "call" => Request::Call(name()),
        "slice" => Request::Slice {
            count: word(r#""count":"#).parse().unwrap_or(1),
            is_empty: word(r#""empty":"#) == "true",
            reads_all: word(r#""readsAll":"#) == "true",
        },
        "start-profile" => Request::StartProfile { switches_perf: word(r#""switchesPerf":"#) == "true" },
        "stop-profile" => Request::StopProfile,
        _ => Request::Finish,
    }
}

/// In one write, since the driver wakes at each.
pub fn send_line(line: &str) {
    if system::file(ANSWERS).write_all(line.as_bytes()).is_err() {
        system::exit();
    }
}

pub fn send(answer: &str) {
    send_line(&format!("{}\n", answer));
}

pub fn fail(message: &str, excerpt: &str) {
    send(&format!(r#"{{"type":"failed","message":{},"excerpt":{}}}"#, quoted(message), quoted(excerpt)));
}

/// Exactly as the driver writes a string.
pub fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        let _ = match "\"\\\x08\x0c\n\r\t".find(character) {
            Some(index) => write!(json, "\\{}", &"\"\\bfnrt"[index..=index]),
            None if character < ' ' => write!(json, "\\u{:04x}", character as u32),
            None => json.write_char(character),
        };
    }
    json + "\""
}
