//! The sockets: where the server listens, and how many connections it keeps and for how long.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::time::{sleep, timeout};

const USUAL_PORT: u16 = 7373;
/// This machine, and any proxy on it, has a share of its own, so that visitors cannot shut its user out. Together
/// the two stay below the 1,024 open files that a process is often allowed.
const MAX_LOCAL_CONNECTIONS: usize = 512;
const MAX_OTHER_CONNECTIONS: usize = 400;
const MAX_CONNECTIONS_A_VISITOR: usize = 32;
const REFUSAL: &str = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n\
    {\"error\":\"the server is busy: it has reached its limit of connections\",\"faults\":[]}";
/// For the head of a request to arrive, and again for its body.
pub const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_CONNECTION: Duration = Duration::from_secs(15 * 60);
const MAX_HEAD_BYTES: usize = 64 << 10;

/// One listener for 127.0.0.1, and one on the same port for `host` unless the first does for both.
pub fn bind(host: Option<IpAddr>, port: Option<u16>) -> io::Result<Vec<TcpListener>> {
    let own = IpAddr::from(Ipv4Addr::LOCALHOST);
    let on_port = |port: u16| -> io::Result<Vec<TcpListener>> {
        let first = TcpListener::bind((host.unwrap_or(own), port))?;
        let port = first.local_addr()?.port();
        let second = match host.filter(|&host| host != own).map(|_| TcpListener::bind((own, port))) {
            Some(Err(_)) if host.is_some_and(|host| host.is_unspecified()) => None,
            second => second.transpose()?,
        };
        Ok([first].into_iter().chain(second).collect())
    };
    port.map_or_else(|| on_port(USUAL_PORT).or_else(|_| on_port(0)), on_port)
}

/// Where others can reach a server that listens on `host`, the likeliest first.
pub fn addresses(host: IpAddr, port: u16) -> Vec<String> {
    let mut found = vec![host];
    if host.is_unspecified() {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        found = interfaces
            .map(|interface| interface.ip())
            .filter(|ip| ip.is_ipv4() && !ip.is_loopback())
            .collect();
        // Containers' bridges are mostly in 172.16.0.0/12.
        found.sort_by_key(|ip| matches!(ip, IpAddr::V4(ip) if ip.octets()[0] == 172));
    }
    found.into_iter().map(|ip| format!("http://{}/", SocketAddr::new(ip, port))).collect()
}

pub async fn accept(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    // Each open connection holds a clone of its visitor's entry. `None` is this machine.
    let mut open: HashMap<Option<IpAddr>, Arc<()>> = HashMap::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of file handles, most likely, until some connection ends.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let is_local = peer.ip().to_canonical().is_loopback()
            && stream.local_addr().is_ok_and(|own| own.ip().to_canonical() == Ipv4Addr::LOCALHOST);
        let visitor = (!is_local).then(|| peer.ip());
        open.retain(|_, entry| Arc::strong_count(entry) > 1);
        let count = |entry: &Arc<()>| Arc::strong_count(entry) - 1;
        let alike: usize =
            open.iter().filter(|(ip, _)| ip.is_none() == is_local).map(|(_, entry)| count(entry)).sum();
        let entry = open.entry(visitor).or_default();
        let most = if is_local { MAX_LOCAL_CONNECTIONS } else { MAX_OTHER_CONNECTIONS };
        if alike >= most || !is_local && count(entry) >= MAX_CONNECTIONS_A_VISITOR {
            refuse(stream);
            continue;
        }
        let (entry, service) = (entry.clone(), router.clone());
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEAD_BYTES);
            let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
            let _ended_somehow = timeout(LONGEST_CONNECTION, connection).await;
            drop(entry);
        });
    }
}

/// Says why, without waiting for anything.
fn refuse(stream: tokio::net::TcpStream) {
    let _best_effort = stream.into_std().and_then(|mut stream| {
        stream.write_all(REFUSAL.as_bytes())?;
        // Closing with the request unread would reset the connection, and lose the answer.
        stream.read(&mut [0; 4096])
    });
}
