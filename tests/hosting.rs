//! `serve` behind a proxy or a tunnel, and with many tables and records.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use serde_json::{Value as Json, json};

use crate::serving::{Server, bearer, call};
use crate::support::{Project, tool, wait_for};

fn between_people(server: &Server) -> (String, Json) {
    let order = json!({ "game": "card-g", "players": ["human", "human"] });
    let table = format!("tables/{}", server.call("tables", Some(order)).1["id"].as_str().unwrap());
    let invitations = server.call(&format!("{table}/invitations"), Some(json!({}))).1;
    (table, invitations)
}

/// Through `front`, a visitor gets nothing, a friend plays, and the owner is still the owner.
fn only_tokens_count(server: &Server, front: &str) {
    let (table, invitations) = between_people(server);
    let (seat, origin) =
        (invitations["links"][0]["token"].as_str().unwrap(), "\r\nOrigin: https://cards.example.org");
    let by = |token: &str, path: &str, body| call(front, path, &(bearer(token) + origin), body);
    for token in ["", seat] {
        assert_eq!(
            [by(token, "tables", None).0, by(token, &format!("{table}/invitations"), Some(json!({}))).0],
            [403; 2]
        );
    }
    let screen = by(seat, &table, None).1;
    let made = json!({ "step": screen["step"], "do": "answer", "positions": [0] });
    let (status, next) = by(seat, &format!("{table}/moves"), Some(made));
    assert!(status == 200 && next["step"] != screen["step"]);
    assert_eq!(by(&server.token, "tables", None).0, 200);
}

#[test]
fn through_a_relay() {
    let project = Project::frozen();
    let (server, relay) = (Server::start(&project), TcpListener::bind("127.0.0.1:0").unwrap());
    let (front, back) = (relay.local_addr().unwrap().to_string(), server.address.clone());
    thread::spawn(move || {
        for visitor in relay.incoming().flatten() {
            let server = TcpStream::connect(&back).unwrap();
            let (mut asking, mut asked) = (visitor.try_clone().unwrap(), server.try_clone().unwrap());
            thread::spawn(move || std::io::copy(&mut asking, &mut asked));
            let _until_it_closes =
                std::io::copy(&mut &server, &mut &visitor).and_then(|_| visitor.shutdown(Shutdown::Write));
        }
    });
    only_tokens_count(&server, &front);
}

#[test]
fn through_nginx() {
    let Some(nginx) = tool("NGINX", &["nginx"]) else { return };
    let project = Project::frozen();
    let server = Server::from(project.command("serve --port 0 --public-url https://cards.example.org"));
    assert_eq!(between_people(&server).1["address"], "https://cards.example.org/");
    for headers in
        ["", "proxy_set_header X-Forwarded-For $remote_addr;", "proxy_set_header Origin http://$proxy_host;"]
    {
        let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path .;"))
            .concat();
        let site =
            format!("listen {front}; location / {{ proxy_pass http://{}; {headers} }}", server.address);
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} server {{ {site} }} }}"
        );
        project.write("nginx/nginx.conf", settings);
        let mut proxy = project.program(nginx.to_str().unwrap());
        let mut proxy = proxy
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(project.path("nginx"))
            .spawn()
            .unwrap();
        let outcome = std::panic::catch_unwind(|| {
            wait_for("nginx", || TcpStream::connect(&front).is_ok());
            only_tokens_count(&server, &front);
        });
        proxy.kill().and_then(|()| proxy.wait()).unwrap();
        outcome.unwrap();
    }
}

#[test]
fn the_owners_token_outlasts_a_restart_and_is_each_users_own() {
    let project = Project::new();
    let first = Server::start(&project).token.clone();
    assert_eq!(Server::start(&project).token, first);
    assert_ne!(Server::start(&Project::new()).token, first);
}

#[test]
#[ignore = "slow"]
fn two_hundred_tables_are_served_at_once() {
    let project = Project::frozen();
    let server = Server::start(&project);
    let tables: Vec<Json> = (0..200).map(|seed| server.table("card-g", seed)).collect();
    thread::scope(|scope| {
        for table in &tables {
            let (server, status) = (&server, format!("tables/{}/status", table["id"].as_str().unwrap()));
            scope.spawn(move || {
                assert_eq!([server.call(&status, None).0, server.act(table, "answer").0], [200; 2])
            });
        }
    });
}

#[test]
fn a_connection_past_the_limit_is_told_why() {
    let server = Server::start(&Project::new());
    let held: Vec<TcpStream> = (0..512).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    let answer = std::io::read_to_string(TcpStream::connect(&server.address).unwrap()).unwrap();
    assert!(answer.starts_with("HTTP/1.1 503") && answer.contains("limit of connections"), "{answer}");
    drop(held);
    wait_for("a free place", || {
        let waiting = TcpStream::connect(&server.address).unwrap();
        waiting.set_read_timeout(Some(std::time::Duration::from_millis(100))).unwrap();
        waiting.peek(&mut [0]).is_err()
    });
}

#[test]
fn the_lobby_lists_unfinished_games_a_page_at_a_time() {
    let project = Project::frozen();
    project.run("play card-g --players human,random --record open.jsonl").exits(3);
    project.run("play card-g --players random,random --record over.jsonl").exits(0);
    for number in 0..40 {
        for kind in ["open", "over"] {
            project.write(&format!(".data/{kind}-{number}.jsonl"), project.read(&format!("{kind}.jsonl")));
        }
    }
    let server = Server::start(&project);
    let ids = |path: &str| {
        Vec::from_iter(
            server.call(path, None).1.as_array().unwrap().iter().map(|game| game["id"].to_string()),
        )
    };
    let (first, second) = (ids("tables"), ids("older/30"));
    assert_eq!([first.len(), second.len()], [30, 10]);
    assert!(second.iter().all(|id| id.contains("open") && !first.contains(id)));
    project.write(".data/over-0.jsonl", project.read("open.jsonl"));
    assert_eq!(ids("tables")[0], "\"over-0\"");
}

#[test]
fn rules_in_one_pool_train_a_bot_once() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use cardwright_engine::{ModelStore, Options, Rules, TrainingPool};

    struct Counting(Arc<AtomicUsize>);
    impl ModelStore for Counting {
        fn load(&self, _: &str) -> Option<Vec<u8>> {
            None
        }
        fn save(&self, _: &str, _: &[u8]) {
            self.0.fetch_add(1, SeqCst);
        }
    }
    let (pool, saves) = (TrainingPool::default(), Arc::default());
    let tables = [(); 3].map(|()| {
        let rules = Rules::load(&[crate::support::frozen()], "card-g", &Options::default()).unwrap();
        rules.keep_models_in(Counting(Arc::clone(&saves)));
        rules.share_training(&pool);
        rules.agent("learned:100").unwrap();
        rules
    });
    tables.iter().for_each(|rules| drop(rules.start(0).unwrap().suggestion("learned:100").unwrap()));
    assert_eq!(saves.load(SeqCst), 1);
}
