//! Why a call failed.

use super::diagnostic::Diagnostic;

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The content is invalid: every error found by reading it, or the one that stopped a game.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
    Content(Vec<Diagnostic>),
    /// The call named something that does not exist or cannot work, such as an unknown option.
    #[error("{0}")]
    Request(String),
    /// The answer does not fit the open question, which still stands.
    #[error("{0}")]
    Answer(String),
    /// A match could not be saved, so its last move was not made.
    #[error("{0}")]
    Save(String),
    /// An agent could not answer, as when an outside program has crashed. The question stands.
    #[error("{0}")]
    Agent(String),
}

impl Error {
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Content(mut diagnostics) if !diagnostics.is_empty() => diagnostics.swap_remove(0),
            other => Diagnostic::error(other.to_string()),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Content(vec![error])
    }
}
