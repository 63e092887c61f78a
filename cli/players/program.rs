//! A player that is an outside program: it is sent a line of JSON for each question, and answers with a line.
//!
//! Each seat of each game has a process of its own, so that nothing one has seen can reach another.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use cardwright_engine::{Agent, Error, Observation};
use serde::Deserialize;
use serde_json::json;

use crate::output;

const LONGEST_ANSWER: u64 = 1 << 20;
const CHARACTERS_QUOTED: usize = 80;
/// How long a program has to end by itself once its input has.
const GRACE: Duration = Duration::from_millis(500);

/// What `--bot` said.
#[derive(Clone)]
pub struct Launcher {
    pub name: String,
    /// The program, then its arguments.
    pub command: Vec<String>,
    pub timeout: Duration,
}

pub struct Program {
    launcher: Launcher,
    /// Started at its first question.
    process: Option<Process>,
}

struct Process {
    child: Child,
    /// A thread does the writing and the reading, since either may block for ever.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    /// The log lines that it has been sent.
    told: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    One(usize),
    Several(Vec<usize>),
}

impl Program {
    pub fn new(launcher: Launcher) -> Self {
        Self { launcher, process: None }
    }

    fn ask(&mut self, observation: &Observation) -> Result<Vec<usize>, String> {
        let log: Vec<String> = observation.log().into_iter().map(|line| line.text).collect();
        // After an undo it starts afresh, and is told the game from its beginning.
        let running = self
            .process
            .take()
            .filter(|process| process.told.len() < log.len() && log.starts_with(&process.told));
        let mut process = match running {
            Some(process) => process,
            None => Process::start(&self.launcher.command)
                .map_err(|error| format!("could not be started: {error}"))?,
        };
        let (mut view, news) = (observation.view().clone(), &log[process.told.len()..]);
        let mut question = json!(view.question.take());
        if let Some(groups) = &observation.question().groups {
            question["groups"] = json!(groups);
        }
        let reply = process.exchange(
            format!("{}\n", json!({ "view": view, "log": news, "question": question })),
            self.launcher.timeout,
        )?;
        let quoted: String = String::from_utf8_lossy(&reply).trim().chars().take(CHARACTERS_QUOTED).collect();
        let positions = match serde_json::from_slice(&reply) {
            Ok(Answer::One(position)) => vec![position],
            Ok(Answer::Several(positions)) => positions,
            Err(_) => {
                return Err(format!(
                    "answered `{quoted}`, which is no position such as `0` and no list such as `[0, 2]`; \
                     anything else that it prints belongs on standard error"
                ));
            }
        };
        observation.check(&positions).map_err(|reason| format!("answered `{quoted}`: {reason}"))?;
        process.told = log;
        self.process = Some(process);
        Ok(positions)
    }
}

impl Agent for Program {
    fn player_name(&self) -> String {
        self.launcher.name.clone()
    }

    fn decide(&mut self, observation: &Observation) -> Result<Option<Vec<usize>>, Error> {
        self.ask(observation).map(Some).map_err(|problem| {
            let (Launcher { name, command, .. }, seat) = (&self.launcher, &observation.view().seat);
            let (command, prompt) = (output::command_line(command), &observation.question().prompt);
            Error::Agent(format!("bot `{name}` ({command}), asked \"{prompt}\" as {seat}, {problem}"))
        })
    }
}

impl Process {
    fn start(command: &[String]) -> io::Result<Self> {
        let mut child = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel::<String>(), mpsc::channel());
        let process = Self { child, requests: Some(requests), replies, told: Vec::new() };
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            for request in inbox {
                // One that has ended may still have left a line that says why.
                let _unread = input.write_all(request.as_bytes());
                let mut reply = Vec::new();
                let read = output.by_ref().take(LONGEST_ANSWER).read_until(b'\n', &mut reply);
                if read.unwrap_or(0) == 0 || outbox.send(reply).is_err() {
                    break;
                }
            }
            drop(input);
            let _ignored = io::copy(&mut output, &mut io::sink());
        })?;
        Ok(process)
    }

    fn exchange(&mut self, request: String, timeout: Duration) -> Result<Vec<u8>, String> {
        if let Some(requests) = &self.requests {
            let _has_ended = requests.send(request);
        }
        self.replies.recv_timeout(timeout).map_err(|failure| match failure {
            RecvTimeoutError::Timeout => format!(
                "gave no answer in {} s; it must end its line and flush its output, or be given longer with --bot-timeout",
                timeout.as_secs()
            ),
            RecvTimeoutError::Disconnected => match self.wait() {
                Some(status) => format!("ended without answering ({status})"),
                None => "closed its output without answering".to_owned(),
            },
        })
    }

    fn wait(&mut self) -> Option<std::process::ExitStatus> {
        wait_timeout::ChildExt::wait_timeout(&mut self.child, GRACE).ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        if self.wait().is_none() {
            let _has_ended = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
