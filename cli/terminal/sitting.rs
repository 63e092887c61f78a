//! One sitting at a game: from its start or a resume, to its end or a quit.

use std::io::{self, BufRead, IsTerminal, Read};

use cardwright_engine::Error;
use cardwright_engine::internal::{Narrator, Player, Session, Status, choose, series};

use super::answer::{Menu, Typed};
use super::screen::Screen;
use crate::failure::{Done, Failure};
use crate::hints::Hints;
use crate::output::{self, BOLD, DIM};
use crate::saved::Saved;

const LONGEST_LINE: u64 = 1 << 16;

pub struct Sitting {
    pub session: Session,
    players: Vec<Player>,
    saved: Saved,
    is_plain: bool,
    /// For each person's seat, its narrator and how many events it has been told.
    readers: Vec<(Option<usize>, Narrator, usize)>,
}

impl Sitting {
    pub fn new(session: Session, players: Vec<Player>, saved: Saved, wants_plain: bool) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let is_plain = wants_plain || is_dumb || !io::stdout().is_terminal();
        let mut sitting = Self { session, players, saved, is_plain, readers: Vec::new() };
        sitting.seat_readers();
        sitting
    }

    fn people(&self) -> Vec<usize> {
        (0..self.players.len()).filter(|&seat| self.players[seat] == Player::Human).collect()
    }

    /// With nobody playing, there is one reader, who sees everything.
    fn seat_readers(&mut self) {
        let people = self.people();
        let seats = people.iter().copied().map(Some).chain(people.is_empty().then_some(None));
        self.readers =
            seats.map(|seat| (seat, Narrator::new(&self.session.rules, seat.map(Into::into)), 0)).collect();
    }

    fn screen(&self) -> Screen<'_> {
        Screen { rules: &self.session.rules, is_plain: self.is_plain }
    }

    pub fn resume_command(&self) -> String {
        format!("cardwright resume {}", output::quoted(&self.saved.record.display().to_string()))
    }

    /// Plays until the game stops or the person quits. The session's status says which.
    pub fn run(&mut self) -> Done {
        output::aside(format!("log:    {}", self.saved.log.display()));
        output::aside(format!("record: {}", self.saved.record.display()));
        let (definition, screen) = (&self.session.rules.definition, self.screen());
        output::write(&screen.line("", BOLD, &format!("{}, seed {}", definition.name, self.session.seed)))?;
        if !self.people().is_empty() {
            output::write(&screen.line(
                "",
                DIM,
                format!("{} Type `help` for the rules.", definition.about).trim(),
            ))?;
        }
        let farewell = format!("The game is saved. To go on: {}", self.resume_command());
        let interrupted = farewell.clone();
        // Every answer is on disk before the next is read, so there is nothing left to do but say so.
        let _optional = ctrlc::set_handler(move || {
            output::aside("");
            output::aside(&interrupted);
            std::process::exit(130);
        });
        let result = self.play();
        output::faults(self.session.take_warning().as_slice());
        if self.session.ask().is_some() && matches!(result, Ok(()) | Err(Failure::InputEnded)) {
            output::aside(farewell);
        }
        result
    }

    fn play(&mut self) -> Done {
        let mut reader = 0;
        loop {
            self.session.take_prints().iter().for_each(output::aside);
            let asked = self.session.ask().map(|ask| ask.seat.index());
            let asked_reader = self.readers.iter().position(|(seat, ..)| seat.is_some() && *seat == asked);
            reader = asked_reader.unwrap_or(reader);
            self.narrate(reader)?;
            match (asked, asked_reader) {
                (None, _) => return self.conclude(),
                (Some(seat), Some(_)) if !self.ask_person(seat)? => return Ok(()),
                (Some(_), Some(_)) => {}
                (Some(seat), None) => {
                    let picks = choose(&self.session, self.players[seat]).unwrap_or_default();
                    self.session.answer(&picks)?;
                    self.saved.update(&self.session)?;
                }
            }
        }
    }

    fn narrate(&mut self, reader: usize) -> Done {
        let (_, narrator, told) = &mut self.readers[reader];
        let lines = narrator.lines(&self.session.events()[*told..]);
        *told = self.session.events().len();
        output::write(&self.screen().log(&lines))
    }

    /// Catches every reader up in silence, where the screen has shown the news another way.
    fn skip_news(&mut self) {
        for (_, narrator, told) in &mut self.readers {
            narrator.lines(&self.session.events()[*told..]);
            *told = self.session.events().len();
        }
    }

    fn conclude(&self) -> Done {
        let (Status::Over(ending), [person]) = (&self.session.status, &self.people()[..]) else {
            return Ok(());
        };
        let verdict = match ending.winners.contains((*person).into()) {
            _ if self.players.len() == 1 => return Ok(()),
            true if ending.winner().is_some() => "You win!",
            true => "You draw.",
            false => "You lose.",
        };
        output::say(self.screen().paint(BOLD, verdict))
    }

    /// Gives false if the person quits.
    fn ask_person(&mut self, seat: usize) -> Done<bool> {
        let view = self.session.view(seat);
        let Some(question) = &view.question else { return Ok(false) };
        let (menu, mut hints) = (Menu::new(question), Hints::default());
        let table = self.screen().question(&view, question);
        output::write(&table)?;
        loop {
            output::write(&self.screen().prompt(question))?;
            let remark = match menu.parse(&read_line()?) {
                Ok(Typed::Quit) => return Ok(false),
                Ok(Typed::Help) => {
                    output::write(&self.screen().help())?;
                    continue;
                }
                Ok(Typed::Hint) => {
                    let named = |&position: &usize| {
                        format!("{} ({})", menu.key(position), question.options[position])
                    };
                    let advice: Vec<String> = hints.next(&self.session, question).iter().map(named).collect();
                    let lead = if question.groups.is_some() { "one answer includes" } else { "try" };
                    format!(
                        "hint: {lead} {}",
                        if advice.is_empty() { "none".to_owned() } else { series(&advice, "and") }
                    )
                }
                Ok(Typed::Undo) if self.undo()? => return Ok(true),
                Ok(Typed::Undo) => "there is nothing to undo".to_owned(),
                Ok(Typed::Picks(picks)) => {
                    let answered = self.session.answer(&picks);
                    self.saved.update(&self.session)?;
                    match answered {
                        Err(Error::Answer(reason)) => {
                            self.readers
                                .iter_mut()
                                .filter(|reader| reader.0 == Some(seat))
                                .for_each(|reader| reader.2 = self.session.events().len());
                            reason
                        }
                        other => return Ok(other.map(|()| true)?),
                    }
                }
                Err(reason) => reason,
            };
            output::write(&self.screen().remark(&remark))?;
        }
    }

    pub fn undo(&mut self) -> Done<bool> {
        let Some(earlier) = self.session.undone(&Vec::from_iter(self.people().into_iter().map(Into::into)))
        else {
            return Ok(false);
        };
        self.session = earlier;
        self.saved.rewrite(&self.session)?;
        self.seat_readers();
        self.skip_news();
        output::write(&self.screen().remark("Your last answer is taken back."))?;
        Ok(true)
    }
}

fn read_line() -> Done<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => Err(Failure::InputEnded),
        Ok(read)
            if read as u64 == LONGEST_LINE
                && input.take(1 << 30).skip_until(b'\n').is_ok_and(|rest| rest == 1 << 30) =>
        {
            Err(Failure::InputEnded)
        }
        Ok(_) => Ok(String::from_utf8_lossy(&line).into_owned()),
    }
}
