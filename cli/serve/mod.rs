//! `serve`: a table in the browser, on loopback only.

mod catalogue;
mod error;
mod host;
pub mod messages;
mod table;

use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc;

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use tokio::sync::oneshot;

use crate::args::Serve;
use crate::failure::{Done, Failure};
use crate::output;
use catalogue::Catalogue;
use error::ApiError;
use host::{Call, Host};

const USUAL_PORT: u16 = 7373;
const MAX_BODY_BYTES: usize = 16 << 10;
const MAX_WAITING_CALLS: usize = 64;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! page {
    ($($file:literal),*) => { [$(($file, include_str!(concat!("page/", $file)))),*] };
}

const PAGE: [(&str, &str); 12] = page![
    "index.html",
    "base.css",
    "cards.css",
    "table.css",
    "narrow.css",
    "main.js",
    "api.js",
    "dom.js",
    "lobby.js",
    "table.js",
    "why.js",
    "board.js"
];

/// One thread keeps every table, and requests are handed to it.
type Calls = mpsc::SyncSender<(Call, oneshot::Sender<Result<serde_json::Value, ApiError>>)>;

pub fn run(args: &Serve) -> Done {
    let mut host =
        Host::new(Catalogue::new(args.sources.packs()?, args.sources.folders()), args.bots.clone());
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let cannot_listen = |error: std::io::Error| {
        Failure::Usage(format!("cannot listen on port {}: {error}", args.port.unwrap_or(USUAL_PORT)))
    };
    let listener =
        args.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(cannot_listen)?;
    listener.set_nonblocking(true).map_err(cannot_listen)?;
    let port = listener.local_addr().map_err(cannot_listen)?.port();
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_listen)?;
    let (calls, inbox) = mpsc::sync_channel(MAX_WAITING_CALLS);
    let server = std::thread::spawn(move || {
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router(port, calls)).await
        })
    });

    let address = format!("http://127.0.0.1:{port}/");
    output::say(format!("Cardwright is at {address}"))?;
    output::aside("Saved files reload as you play. Ctrl-C stops the server, and loses no game.");
    if !args.no_open && std::io::stdout().is_terminal() && has_desktop() {
        std::thread::spawn(move || webbrowser::open(&address));
    }
    for (call, reply) in inbox {
        // The browser may have gone meanwhile.
        let _unheard = reply.send(host.answer(call));
    }
    server.join().unwrap_or(Ok(())).map_err(cannot_listen)
}

/// With no desktop, a text browser would take over the terminal.
fn has_desktop() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].iter().any(|name| std::env::var_os(name).is_some())
}

fn router(port: u16, calls: Calls) -> Router {
    let mut router = Router::new()
        .route("/api/games", get(|State(calls)| hand_over(calls, Call::Games)))
        .route("/api/games/{game}/cards", get(|State(calls), Path(game)| hand_over(calls, Call::Cards(game))))
        .route(
            "/api/tables",
            get(|State(calls)| hand_over(calls, Call::Unfinished))
                .post(|State(calls), Json(order)| hand_over(calls, Call::Start(order))),
        )
        .route("/api/tables/{id}", get(|State(calls), Path(id)| hand_over(calls, Call::Look(id))))
        .route("/api/tables/{id}/status", get(|State(calls), Path(id)| hand_over(calls, Call::Status(id))))
        .route(
            "/api/tables/{id}/moves",
            post(|State(calls), Path(id), Json(action)| hand_over(calls, Call::Move(id, action))),
        )
        .route(
            "/api/tables/{id}/why",
            post(|State(calls), Path(id), Json(inquiry)| hand_over(calls, Call::Why(id, inquiry))),
        );
    for (file, text) in PAGE {
        let kind = match file.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "text/javascript; charset=utf-8",
        };
        let path = format!("/{}", file.trim_end_matches("index.html"));
        router = router.route(&path, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(calls)
}

async fn hand_over(calls: Calls, call: Call) -> Response {
    let (reply, answer) = oneshot::channel();
    let busy = || ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy");
    let result = if calls.try_send((call, reply)).is_ok() {
        answer.await.unwrap_or_else(|_| Err(busy()))
    } else {
        Err(busy())
    };
    match result {
        Ok(body) => Json(body).into_response(),
        Err(error) => (error.status, Json(error)).into_response(),
    }
}

/// Another site's page may send requests here, under its own Origin or, by rebinding a name, its own Host.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |value: &HeaderValue, scheme: &str| {
        let is_name = |name: &&str| {
            *value == format!("{scheme}{name}:{port}") || port == 80 && *value == format!("{scheme}{name}")
        };
        ["127.0.0.1", "localhost"].iter().any(is_name)
    };
    let headers = request.headers();
    let has_our_host = headers.contains_key(header::HOST)
        && headers.get_all(header::HOST).iter().all(|host| is_ours(host, ""));
    let length =
        headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let mut response = if !has_our_host
        || !headers.get_all(header::ORIGIN).iter().all(|origin| is_ours(origin, "http://"))
    {
        (StatusCode::FORBIDDEN, "this server answers only its own page").into_response()
    } else if length.is_some_and(|length| length > MAX_BODY_BYTES) {
        StatusCode::PAYLOAD_TOO_LARGE.into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
