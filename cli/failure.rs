//! Why a command did not succeed, and the exit status for it.

use std::io;
use std::path::Path;

use cardwright_engine::{Diagnostic, Error};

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
            Error::Content(diagnostics) => Self::Content(diagnostics),
            Error::Save(reason) => Self::Unsaved(reason),
            Error::Agent(reason) => Self::Agent(reason),
            other => Self::Usage(other.to_string()),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Content(vec![error])
    }
}

impl From<cardwright_render::print::Error> for Failure {
    fn from(error: cardwright_render::print::Error) -> Self {
        Self::Usage(error.0)
    }
}
