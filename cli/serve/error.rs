//! Why a call was turned down, as the page gets it.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use cardwright_engine::Diagnostic;
use cardwright_table::Error::*;
use serde::Serialize;

use crate::failure::Failure;

#[derive(Serialize)]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    pub error: String,
    faults: Vec<Diagnostic>,
}

impl ApiError {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { status, error: error.into(), faults: Vec::new() }
    }

    pub fn unfit(error: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    }

    pub fn busy(reason: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("the server is busy: {reason}"))
    }

    /// The same whether or not the game exists.
    pub fn uninvited() -> Self {
        Self::new(
            StatusCode::FORBIDDEN,
            "you need a link to a table; ask whoever runs this server for one. If that is you, open the address that it printed",
        )
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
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

impl From<cardwright_table::Error> for ApiError {
    fn from(error: cardwright_table::Error) -> Self {
        let status = match error {
            Uninvited => return Self::uninvited(),
            Engine(error) => return error.into(),
            Forbidden(_) => StatusCode::FORBIDDEN,
            Stale => StatusCode::CONFLICT,
            TooManyRefusals => StatusCode::TOO_MANY_REQUESTS,
            Invalid(_) | Unsaved(_) => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.to_string())
    }
}
