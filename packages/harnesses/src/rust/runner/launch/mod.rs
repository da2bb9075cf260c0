//! Speaks the launch protocol from inside a harness, which tells it of each benchmark and of each call of `iter`.
//! It needs nothing but Rust 1.63.

// Each harness uses a part.
#![allow(dead_code)]

mod channel;
mod describe;
mod profile;
mod server;
mod stopwatch;
mod system;

pub use self::describe::describe;
pub use self::server::{Calls, Report};
pub use self::stopwatch::Stopwatch;

use self::channel::{quoted, Request};
use std::collections::hash_map::{DefaultHasher, HashMap};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io, panic, process};

enum Stage {
    /// With the names so far, as JSON.
    Listing(Vec<String>),
    Waiting,
    Selected(Selection),
    Done,
}

struct Selection {
    name: String,
    is_timed: bool,
    /// Where a benchmark calls `iter` several times, its harness reports the last. The first launch counts them for all.
    note: PathBuf,
    last_iter: Option<usize>,
    iters: usize,
}

struct Launch {
    stage: Stage,
    namesakes: HashMap<String, usize>,
    notes: PathBuf,
    runtime: String,
    /// A child that a fork has made gets all of this too.
    process: u32,
}

static LAUNCH: Mutex<Option<Launch>> = Mutex::new(None);
static LAST_PANIC: Mutex<Option<String>> = Mutex::new(None);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Before `main`, which may read files or start other programs.
#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
static START: extern "C" fn() = start;

extern "C" fn start() {
    let stage = match env::var("PERFBOT_RUST_LAUNCH").as_deref() {
        Ok("list") => Stage::Listing(Vec::new()),
        Ok("serve") => Stage::Waiting,
        _ => return,
    };
    env::remove_var("PERFBOT_RUST_LAUNCH");
    channel::hide_from_children();
    let variable = |name| env::var(name).unwrap_or_default();
    env::set_current_dir(variable("CARGO_MANIFEST_DIR")).expect("The package's folder is gone");
    let (notes, runtime) = (variable("PERFBOT_RUST_NOTES").into(), variable("PERFBOT_RUST_VERSION"));
    *lock(&LAUNCH) = Some(Launch { stage, namesakes: HashMap::new(), notes, runtime, process: process::id() });

    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        *lock(&LAST_PANIC) = Some(panic.to_string());
        print(panic);
    }));
    system::at_exit(end);
}

/// A harness has no list of its benchmarks: `main` declares each as it comes to it.
extern "C" fn end() {
    let launch = match lock(&LAUNCH).take() {
        Some(launch) if launch.process == process::id() => launch,
        _ => return,
    };
    match (&launch.stage, lock(&LAST_PANIC).take()) {
        (Stage::Listing(names), panic) if panic.is_none() || !names.is_empty() => {
            launch.send_loaded(names, &panic.map(|text| quoted(&format!("It {}", text))).unwrap_or_default());
            channel::skip_request();
            channel::send(server::FINISHED);
        }
        (Stage::Done, _) | (_, None) => {}
        (_, Some(panic)) => channel::fail("The benchmark panicked.", &panic),
    }
}

fn read_note(path: &Path) -> Option<usize> {
    fs::read_to_string(path).ok()?.parse().ok()
}

/// Another launch may be reading it.
fn write_note(path: &Path, iters: usize) -> io::Result<()> {
    let draft = path.with_extension(process::id().to_string());
    fs::write(&draft, iters.to_string())?;
    fs::rename(draft, path)
}

impl Launch {
    fn send_loaded(&self, names: &[String], faults: &str) {
        let benchmarks: Vec<_> = names.iter().map(|name| format!(r#"{{"name":{}}}"#, name)).collect();
        let runtime = [&self.runtime, super::HARNESS].map(quoted);
        channel::send(&format!(
            r#"{{"type":"loaded","benchmarks":[{}],"faults":[{}],"runtime":[{}]}}"#,
            benchmarks.join(","),
            faults,
            runtime.join(",")
        ));
    }

    fn select(&self) -> Selection {
        self.send_loaded(&[], "");
        let (name, is_timed) = match channel::receive(&mut Vec::new()) {
            Request::Select(name) => (name, true),
            Request::Call(name) => (name, false),
            _ => system::exit(),
        };
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        let note = self.notes.join(hasher.finish().to_string());
        Selection { name, is_timed, last_iter: read_note(&note), note, iters: 0 }
    }
}

/// Whether to run a benchmark.
pub fn is_chosen(name: &str) -> bool {
    // An old linker drops what nothing refers to.
    unsafe { std::ptr::read_volatile(&START) };
    let mut guard = lock(&LAUNCH);
    let launch = match guard.as_mut() {
        Some(launch) => launch,
        None => return false,
    };
    lock(&LAST_PANIC).take();
    let count = launch.namesakes.entry(name.into()).or_default();
    *count += 1;
    let name = if *count == 1 { quoted(name) } else { quoted(&format!("{} #{}", name, count)) };
    if let Stage::Waiting = launch.stage {
        launch.stage = Stage::Selected(launch.select());
    }
    if let Stage::Listing(names) = &mut launch.stage {
        names.push(name.clone());
    }
    matches!(&launch.stage, Stage::Selected(selection) if selection.name == name)
}

fn with_selection<T>(work: impl FnOnce(&mut Selection) -> T) -> Option<T> {
    match &mut lock(&LAUNCH).as_mut()?.stage {
        Stage::Selected(selection) => Some(work(selection)),
        _ => None,
    }
}

/// Runs a benchmark's function that expects to be called once in a process. So a copy of the process counts its `iter`s.
pub fn run_once(function: impl Fn()) {
    if with_selection(|selection| selection.last_iter.is_none()) == Some(true) {
        system::in_copy(|| {
            let _ = panic::catch_unwind(panic::AssertUnwindSafe(&function));
            with_selection(|selection| write_note(&selection.note, selection.iters.max(1)));
        });
        with_selection(|selection| selection.last_iter = read_note(&selection.note).or(Some(1)));
    }
    function();
    if with_selection(|selection| selection.iters) == Some(0) {
        channel::send(r#"{"type":"failed","isSkipped":true,"message":"It doesn't call Bencher::iter.","excerpt":""}"#);
        system::exit();
    }
    end_of_function();
    channel::fail("The benchmark calls Bencher::iter more often in one launch than in another.", "");
}

/// In place of the harness's `iter`. It returns when the launch is to finish.
pub fn iterate(calls: Calls<'_>) {
    let is_timed = with_selection(|selection| {
        selection.iters += 1;
        (selection.last_iter == Some(selection.iters)).then_some(selection.is_timed)
    });
    match is_timed.flatten() {
        None => drop((calls.time)(&mut Stopwatch::new(false), 1)),
        Some(true) => server::serve_slices(calls),
        Some(false) => server::serve_first_calls(calls),
    }
}

/// After the benchmark's function has returned. If this returns too, the harness must call that again.
pub fn end_of_function() {
    let mut guard = lock(&LAUNCH);
    let stage = match guard.as_mut() {
        Some(launch) => &mut launch.stage,
        None => return,
    };
    if let Stage::Selected(selection) = stage {
        let iters = std::mem::take(&mut selection.iters);
        if iters == 0 {
            channel::fail("The benchmark must call Bencher::iter or one of its kin.", "");
        } else if !matches!(selection.last_iter, Some(last) if last <= iters) {
            selection.last_iter = Some(iters);
            // Without the note, the next launch counts again.
            let _ = write_note(&selection.note, iters);
            return;
        } else if selection.is_timed {
            channel::send(server::FINISHED);
        }
    }
    *stage = Stage::Done;
    drop(guard);
    // Unwinding drops what `main` holds, such as temporary files, and runs no later set-up.
    panic::resume_unwind(Box::new(()));
}
