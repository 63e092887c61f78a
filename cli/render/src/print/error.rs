//! Why cards could not be drawn or laid out.

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);
