//! `test --review`: a person accepts or rejects each changed log.

use crate::failure::{Done, Failure};
use crate::output::{self, BOLD, paint};
use crate::terminal::read_line;

/// The first difference is the cause of most others, so it must stay on the screen.
const FIRST_LINES: usize = 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Pinning {
    None,
    All,
    Ask,
}

impl Pinning {
    /// Whether to pin a log. `change` shows so many lines of it, and an answer may settle the later ones too.
    pub fn accepts(&mut self, name: &str, change: impl Fn(usize) -> String) -> Done<bool> {
        if *self != Self::Ask {
            return Ok(*self == Self::All);
        }
        output::write(&change(FIRST_LINES))?;
        loop {
            output::write(&format!(
                "{}\n(a)ccept, (r)eject, see the whole (d)iff, accept (all) or (q)uit: ",
                paint(BOLD, &format!("Pin {name}?"))
            ))?;
            let typed = match read_line() {
                Err(Failure::InputEnded) => "quit".to_owned(),
                line => String::from_utf8_lossy(&line?).trim().to_lowercase(),
            };
            output::say("")?;
            match typed.as_str() {
                "a" | "accept" | "y" | "yes" => return Ok(true),
                "r" | "reject" | "n" | "no" | "s" | "skip" => return Ok(false),
                "all" => *self = Self::All,
                "q" | "quit" => *self = Self::None,
                "d" | "diff" => {
                    output::write(&change(usize::MAX))?;
                    continue;
                }
                _ => continue,
            }
            return Ok(*self == Self::All);
        }
    }
}
