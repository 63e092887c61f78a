//! Why a table turned a request down.

use cardwright_engine::Match;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's token opens no seat here.
    #[error("this token opens no seat at this table")]
    Uninvited,
    /// The caller is at the table, but may not do this.
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("the game has moved on since this page was drawn")]
    Stale,
    #[error("too many answers were refused; restart the server")]
    TooManyRefusals,
    /// The request makes no sense as things stand.
    #[error("{0}")]
    Invalid(&'static str),
    /// The host could not save the table's own data.
    #[error("{0}")]
    Unsaved(String),
    #[error(transparent)]
    Engine(#[from] cardwright_engine::Error),
}

/// A move that runs into a script's error was still made, and the game has that error for the screen to show.
pub fn unless_stopped(
    moved: Result<(), cardwright_engine::Error>,
    played: &Match,
) -> Result<(), cardwright_engine::Error> {
    match moved {
        Err(cardwright_engine::Error::Content(_)) if played.game().fault().is_some() => Ok(()),
        other => other,
    }
}
