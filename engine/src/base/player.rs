//! Who sits in a seat, as `--players` names them.

use std::fmt;
use std::str::FromStr;

use crate::base::wording::suggestion;

const MAX_ITERATIONS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    Human,
    Random,
    Easy,
    Strong,
    Search(u32),
}

impl FromStr for Player {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim() {
            "human" => Ok(Self::Human),
            "random" => Ok(Self::Random),
            "easy" => Ok(Self::Easy),
            "strong" => Ok(Self::Strong),
            name => match name.strip_prefix("search:") {
                Some(digits) => (digits.parse().ok().filter(|count| (1..=MAX_ITERATIONS).contains(count)))
                    .map(Self::Search)
                    .ok_or_else(|| {
                        format!("`{name}` needs from 1 to {MAX_ITERATIONS} iterations, as in `search:1000`")
                    }),
                None => {
                    let known = ["human", "random", "easy", "strong", "search:1000"];
                    Err(format!("there is no player `{name}`; {}", suggestion(name, known)))
                }
            },
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Human => out.write_str("human"),
            Self::Random => out.write_str("random"),
            Self::Easy => out.write_str("easy"),
            Self::Strong => out.write_str("strong"),
            Self::Search(iterations) => write!(out, "search:{iterations}"),
        }
    }
}
