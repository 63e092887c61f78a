//! Why a command did not succeed, and the exit status for it.

use std::io;
use std::path::Path;

use cardwright_engine::{Diagnostic, Error, Match};

use crate::output;

pub type Done<T = ()> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("faulty content")]
    Content(Vec<Diagnostic>),
    /// The rules turned down the options that were set.
    #[error("{}", .0.message())]
    Refused(Diagnostic),
    #[error("{0}")]
    Usage(String),
    /// A failed test, check or replay, which has already said why.
    #[error("failed")]
    Reported,
    #[error("the input ended before the game did")]
    InputEnded,
    /// A move could not be saved, and so was not made.
    #[error("{0}")]
    Unsaved(String),
    /// An outside program gave no answer that could be used.
    #[error("{0}")]
    Agent(String),
}

impl Failure {
    pub fn file(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::Usage(format!("cannot {action} {}: {error}", path.display()))
    }

    pub fn report(&self) {
        match self {
            Self::Content(faults) => output::faults(faults),
            Self::Refused(fault) => output::faults(std::slice::from_ref(fault)),
            Self::Usage(_) | Self::Unsaved(_) | Self::Agent(_) | Self::InputEnded => {
                output::error(&self.to_string())
            }
            Self::Reported => {}
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Content(_) | Self::Agent(_) | Self::Reported => 1,
            Self::Usage(_) | Self::Refused(_) | Self::Unsaved(_) => 2,
            Self::InputEnded => 3,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Content(faults) => Self::Content(faults),
            Error::Save(reason) => Self::Unsaved(reason),
            Error::Agent(reason) => Self::Agent(reason),
            other => Self::Usage(other.to_string()),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Content(vec![fault])
    }
}

/// A move that runs into a script's error was still made, and the game has that error for the screen to show.
pub fn unless_stopped(moved: Result<(), Error>, played: &Match) -> Done {
    match moved {
        Err(Error::Content(_)) if played.game().fault().is_some() => Ok(()),
        other => Ok(other?),
    }
}
