//! Why a call was turned down, as the page gets it.

use axum::http::StatusCode;
use cardwright_engine::Diagnostic;
use serde::Serialize;

use crate::failure::Failure;

#[derive(Serialize)]
pub struct ApiError {
    #[serde(skip)]
    pub status: StatusCode,
    error: String,
    faults: Vec<Diagnostic>,
}

impl ApiError {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { status, error: error.into(), faults: Vec::new() }
    }

    pub fn unfit(error: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    }
}

impl<T: Into<Failure>> From<T> for ApiError {
    fn from(failure: T) -> Self {
        match failure.into() {
            Failure::Content(faults) => Self { faults, ..Self::unfit("this game cannot be played as it is") },
            Failure::Unsaved(reason) => Self::unfit(format!("that move was not made: {reason}")),
            other => Self::unfit(other.to_string()),
        }
    }
}
