//! What every request passes first: who sent it, from which page, and how large it is.

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::ApiError;
use super::listen::{IsLocal, PATIENCE};

const MAX_BODY_BYTES: usize = 16 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Clone, Copy)]
pub struct Door {
    pub port: u16,
    /// Whether `--host` lets visitors in.
    pub is_open: bool,
}

#[derive(Clone)]
pub struct Caller {
    /// Whether it is the user of this machine, whose files the games are.
    pub is_owner: bool,
    pub token: Option<String>,
}

impl Caller {
    pub fn require_owner(&self) -> Result<(), ApiError> {
        if self.is_owner { Ok(()) } else { Err(ApiError::uninvited()) }
    }
}

pub async fn guard(
    State(door): State<Door>,
    Extension(IsLocal(is_local)): Extension<IsLocal>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(door, is_local, request).await {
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

async fn admit(door: Door, is_local: bool, request: Request) -> Result<Request, (StatusCode, &'static str)> {
    let (mut head, body) = request.into_parts();
    let caller = caller(door, is_local, &head.headers)
        .ok_or((StatusCode::FORBIDDEN, "this server answers only its own page"))?;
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

/// Another site's page may send requests here, under its own Origin or, by rebinding a name, its own Host. The first
/// is refused. The second is a visitor at most.
fn caller(door: Door, is_local: bool, headers: &HeaderMap) -> Option<Caller> {
    let hosts: Vec<&HeaderValue> = headers.get_all(header::HOST).iter().collect();
    let [host] = hosts[..] else { return None };
    let host = host.to_str().ok()?;
    let is_own_name = |host: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{}", door.port) || door.port == 80 && host == *name)
    };
    // What a proxy on this machine passes on comes from elsewhere.
    let is_passed_on = ["forwarded", "x-forwarded-for"].iter().any(|name| headers.contains_key(*name));
    let is_owner = is_local && is_own_name(host) && !(door.is_open && is_passed_on);
    let is_own_page =
        |origin: &HeaderValue| match origin.to_str().ok().and_then(|origin| origin.split_once("://")) {
            Some((scheme, site)) if is_owner => scheme == "http" && is_own_name(site),
            Some((_, site)) => site == host,
            None => false,
        };
    let token =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    ((is_owner || door.is_open) && headers.get_all(header::ORIGIN).iter().all(is_own_page))
        .then(|| Caller { is_owner, token: token.map(str::to_owned) })
}
