//! What every request passes first: which tokens it has, and how large it is.
//!
//! Only a token says who a caller is. Behind a proxy or a tunnel, every address and header looks like this machine's.
//! A token travels in a header that only our own page can set, so another site's page gets nothing here either.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use cardwright_table::{Caller, is_same_token};

use super::error::ApiError;
use super::listen::PATIENCE;

const MAX_BODY_BYTES: usize = 16 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn require_owner(caller: &Caller) -> Result<(), ApiError> {
    if caller.is_owner { Ok(()) } else { Err(ApiError::uninvited()) }
}

pub async fn guard(State(owners_token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let mut response = match admit(&owners_token, request).await {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn admit(owners_token: &str, request: Request) -> Result<Request, (StatusCode, &'static str)> {
    let (mut head, body) = request.into_parts();
    let caller = caller(owners_token, &head.headers);
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "");
    let length =
        head.headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if length.is_some_and(|length: usize| length > MAX_BODY_BYTES) {
        return Err(too_large);
    }
    let body = tokio::time::timeout(PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body.map_err(|_| (StatusCode::REQUEST_TIMEOUT, ""))?.map_err(|_| too_large)?;
    head.extensions.insert(caller);
    Ok(Request::from_parts(head, Body::from(body)))
}

/// The owner at a seat sends both tokens, with a comma between them.
fn caller(owners_token: &str, headers: &HeaderMap) -> Caller {
    let bearer =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let (owners, others): (Vec<&str>, Vec<&str>) = bearer
        .into_iter()
        .flat_map(|tokens| tokens.splitn(2, ','))
        .partition(|token| is_same_token(token, owners_token));
    Caller { is_owner: !owners.is_empty(), token: others.first().map(|&token| token.to_owned()) }
}
