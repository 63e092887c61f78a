//! A seat's scene, as the page gets it.

use std::hash::{DefaultHasher, Hash, Hasher};

use cardwright_core::observe::names::Names;
use cardwright_engine::{Item, LineKind, Moment, Rules, Scene};

use crate::messages::{self, Choice, Fault, Line, Note, Pending, Screen, Seat, Title};
use crate::table::Table;
use crate::zones;

const MAX_LINES_SENT: usize = 400;
const MAX_RECENT_SCREENS: usize = 256;

fn hex(hashed: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    hashed.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn step_of(Scene { view, log, fault, .. }: &Scene) -> String {
    // A new name rewords the log, and must not turn down a move that is on its way.
    hex((
        Vec::from_iter(log.iter().map(|line| line.kind as u8)),
        serde_json::to_vec(view).ok(),
        fault.is_some(),
    ))
}

impl Table {
    fn scene(&mut self, seat: Option<usize>) -> &Scene {
        let moment = self.moment_of(seat);
        if self.scenes.get(&seat).is_none_or(|&(drawn, _)| drawn != moment) {
            self.scenes
                .insert(seat, (moment, self.played.game().scene_among(&self.people_names(), seat, moment)));
        }
        &self.scenes[&seat].1
    }

    pub(crate) fn is_waiting(&mut self, seat: Option<usize>) -> bool {
        let Scene { view, fault, .. } = self.scene(seat);
        view.question.is_none() && view.winners.is_none() && fault.is_none()
    }

    /// Names the position that is on the screen, by nothing that is not.
    pub(crate) fn step(&mut self, seat: Option<usize>) -> String {
        if let choosing @ [_, ..] = &self.choosing()[..] {
            return choosing.join(" ");
        }
        step_of(self.scene(seat))
    }

    pub(crate) fn revision(&mut self, seat: Option<usize>) -> String {
        hex((
            self.step(seat),
            &self.metadata.undo,
            self.next_for(seat),
            self.people_names(),
            self.played.players(),
        ))
    }

    fn next_for(&self, seat: Option<usize>) -> Option<String> {
        self.metadata.next.clone().filter(|_| self.is_shared() || seat.is_none())
    }

    pub fn screen(&mut self, seat: Option<usize>) -> Screen {
        let (mut scene, choosing) = (self.scene(seat).clone(), self.choosing());
        if !choosing.is_empty() {
            (scene.view.zones, scene.view.pending, scene.view.question, scene.log, scene.old_lines) =
                Default::default();
        }
        let (is_over, is_shared) = (scene.view.winners.is_some(), self.is_shared());
        Screen {
            step: self.step(seat),
            revision: self.revision(seat),
            is_waiting: self.is_waiting(seat) && choosing.is_empty(),
            choosing,
            can_undo: seat.is_some_and(|seat| self.played.can_undo(&[seat])) && !(is_shared && is_over),
            undo: (!is_over).then(|| self.undo_request(seat, &scene.log)).flatten(),
            next: self.next_for(seat),
            ..self.screen_of(seat, self.moment_of(seat), scene)
        }
    }

    /// All of a screen that follows from its scene.
    pub(crate) fn screen_of(&mut self, seat: Option<usize>, moment: Moment, scene: Scene) -> Screen {
        let (step, names, is_shared) = (step_of(&scene), self.names(seat), self.is_shared());
        self.recent.push_back((seat, step.clone(), moment));
        self.recent.drain(..self.recent.len().saturating_sub(MAX_RECENT_SCREENS));
        let (game, Scene { view, log, highlights, .. }) = (self.played.game(), &scene);
        let (rules, ruleset, is_over) = (game.rules(), game.rules().ruleset(), view.winners.is_some());
        let stats = |seat| Vec::from_iter(rules.stats(view, seat).iter().map(|stat| names.in_text(stat)));
        let seats =
            view.seats.iter().zip(self.played.players()).enumerate().map(|(at, (own, player))| Seat {
                name: own.name.clone(),
                label: names.seat(&own.name).to_owned(),
                is_named: self.metadata.tokens.names.contains_key(&at),
                player,
                team: rules.info().teams.iter().position(|team| team.contains(&own.name) && team.len() > 1),
                score: own.score,
                change: highlights
                    .earlier_scores
                    .get(at)
                    .filter(|_| view.turn > 0)
                    .map_or(0, |&earlier| own.score.saturating_sub(earlier)),
                stats: stats(Some(at)),
            });
        let line = |line: &cardwright_engine::Line| Line {
            kind: line.kind,
            text: line.text.clone(),
            is_routine: line.is_routine,
            is_move: line.is_move,
        };
        let pending = view.pending.iter().map(|effect| Pending {
            label: names.in_text(&effect.label),
            controller: names.seat(&effect.controller).to_owned(),
            card: effect.card,
        });
        let notes = self.played.annotations().notes.iter().filter(|note| Some(note.seat) == seat);
        Screen {
            id: self.id.clone(),
            game: Title::of(rules.info()),
            seed: (is_over || seat.is_some() && !is_shared).then(|| game.seed()),
            revision: step.clone(),
            step,
            back: self.gallery.back(),
            seats: seats.collect(),
            score_label: ruleset.definition.display.score.clone(),
            lowest_wins: ruleset.definition.lowest_wins,
            stats: stats(None),
            seat: view.seat.clone(),
            turn: view.turn,
            on_turn: view.on_turn.clone(),
            zones: zones::for_page(rules, &self.gallery, view, highlights),
            pending: pending.collect(),
            question: question(rules, &scene, &names),
            is_waiting: false,
            is_shared,
            choosing: Vec::new(),
            can_undo: false,
            undo: None,
            concession_ends_game: seat.is_some_and(|seat| self.played.concession_ends_game(seat)),
            conceded: game.conceded().filter(|_| is_over),
            notes: notes.map(|note| Note { turn: note.turn, text: note.text.clone() }).collect(),
            winners: view.winners.clone(),
            is_draw: view.is_draw,
            fault: scene.fault.clone().map(|diagnostic| Fault { diagnostic }),
            log: log[log.len().saturating_sub(MAX_LINES_SENT)..].iter().map(line).collect(),
            log_length: log.len(),
            news: (log.len() - scene.old_lines).min(MAX_LINES_SENT),
            has_peeked: log.iter().any(|line| line.kind == LineKind::Undo),
            next: None,
            refusal: None,
            hint: None,
            picked: None,
            token: None,
        }
    }
}

/// The accepted groups stay here: finding one is the game.
fn question(
    rules: &Rules,
    Scene { view, highlights, .. }: &Scene,
    names: &Names,
) -> Option<messages::Question> {
    let question = view.question.as_ref()?;
    let id = |item: &Item| if let Item::Card(card) = item { Some(card.id) } else { None };
    let choice = |(position, option): (usize, &Item)| {
        let (seat, pair) =
            (question.seats[position].map(|seat| &rules.seats()[seat]), question.pairing.as_ref());
        Choice {
            label: match seat {
                Some(seat) if *seat == view.seat => "yourself".to_owned(),
                Some(seat) => names.seat(seat).to_owned(),
                None if matches!(option, Item::Text(text) if text.contains(' ')) => {
                    names.in_text(&option.to_string())
                }
                None => option.to_string(),
            },
            card: id(option),
            source: question.sources[position],
            seat: seat.cloned(),
            pair: pair.map(|pairing| pairing.pairs[position]),
            paired: match option {
                Item::List(items) if pair.is_some() && items.len() == 2 => {
                    id(&items[0]).zip(id(&items[1])).map(Into::into)
                }
                _ => None,
            },
        }
    };
    Some(messages::Question {
        prompt: names.in_text(&rules.prompt(view)?),
        min: question.min,
        max: question.max,
        smallest_group: question
            .groups
            .as_ref()
            .and_then(|groups| groups.iter().map(Vec::len).filter(|&size| size > 0).min()),
        options: question.options.iter().enumerate().map(choice).collect(),
        acting: highlights.acting,
        can_cancel: highlights.can_cancel,
    })
}
