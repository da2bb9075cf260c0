//! Puts a benchmark's result into text that is equal for equal values. A harness asks for no `Debug`, so only
//! specialization can tell whether there is one.

use std::collections::hash_map::DefaultHasher;
use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::iter::Peekable;
use std::str::Chars;

const MOST_BYTES: usize = 1 << 20;
const MOST_SHOWN: usize = 200;
const MOST_DEPTH: usize = 64;

trait Print {
    fn print(&self, text: &mut Limited) -> fmt::Result;
}

impl<T> Print for T {
    default fn print(&self, _: &mut Limited) -> fmt::Result {
        Ok(())
    }
}

impl<T: Debug> Print for T {
    fn print(&self, text: &mut Limited) -> fmt::Result {
        write!(text, "{:?}", self)
    }
}

/// The fields of a type that can't be compared are its workings, which may change while its meaning stays.
trait IsValue {
    fn is_value(&self) -> bool;
}

impl<T> IsValue for T {
    default fn is_value(&self) -> bool {
        false
    }
}

impl<T: PartialEq> IsValue for T {
    fn is_value(&self) -> bool {
        true
    }
}

struct Limited(String);

impl Write for Limited {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.0.push_str(part);
        (self.0.len() < MOST_BYTES).then_some(()).ok_or(fmt::Error)
    }
}

pub fn describe<T>(value: &T) -> Option<String> {
    let mut text = Limited(String::new());
    // Of one that is too large, the start is compared.
    let _ = value.print(&mut text);
    summarize(&text.0, value.is_value())
}

fn summarize(text: &str, shows_fields: bool) -> Option<String> {
    if text.is_empty() || text == "()" {
        return None;
    }
    let whole = Reader { rest: text.chars().peekable(), shows_fields }.items(0).join(", ");
    if whole.len() <= MOST_SHOWN {
        return Some(whole);
    }
    let mut hasher = DefaultHasher::new();
    whole.hash(&mut hasher);
    Some(format!("{:.*}… {:x}", MOST_SHOWN, whole, hasher.finish()))
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    shows_fields: bool,
}

impl Reader<'_> {
    /// Up to the closing bracket, which it leaves.
    fn items(&mut self, depth: usize) -> Vec<String> {
        let mut items = Vec::new();
        let mut item = String::new();
        while let Some(next) = self.rest.next_if(|next| depth == 0 || !")]}".contains(*next)) {
            match next {
                ',' => items.push(std::mem::take(&mut item)),
                ' ' if item.is_empty() => {}
                '"' | '\'' => self.quotation(next, &mut item),
                '(' | '[' | '{' if depth < MOST_DEPTH => self.group(next, depth, &mut item),
                _ if next.is_alphanumeric() => item += &self.word(next),
                _ => item.push(next),
            }
        }
        items.push(item);
        items
    }

    fn quotation(&mut self, mark: char, item: &mut String) {
        item.push(mark);
        while let Some(next) = self.rest.next() {
            item.push(next);
            match next {
                '\\' => item.extend(self.rest.next()),
                _ if next == mark => return,
                _ => {}
            }
        }
    }

    fn group(&mut self, opening: char, depth: usize, item: &mut String) {
        let mut inner = self.items(depth + 1);
        let closing = self.rest.next();
        if opening == '{' {
            let is_struct = item.trim_end().ends_with(char::is_alphanumeric);
            inner.sort();
            // Which part of a map comes before the limit depends on its order.
            if closing.is_none() || (is_struct && !self.shows_fields) {
                inner = vec!["..".into()];
            }
        }
        item.push(opening);
        item.push_str(inner.join(", ").trim_end());
        item.extend(closing);
    }

    fn word(&mut self, first: char) -> String {
        let mut word = String::from(first);
        let goes_on =
            |word: &str, next: char| next.is_alphanumeric() || next == '.' || (next == '-' && word.ends_with('e'));
        while let Some(next) = self.rest.next_if(|next| goes_on(&word, *next)) {
            word.push(next);
        }
        // An address in the upper part of a 64-bit space has twelve digits.
        if word.starts_with("0x") && word.len() == 14 {
            return "0x…".into();
        }
        // The last digits depend on the order of a sum. The text doesn't say whether it has single precision.
        match word.parse::<f64>() {
            Ok(number) if word.contains('.') => format!("{:.4e}", number).parse().unwrap_or(number).to_string(),
            _ => word,
        }
    }
}
