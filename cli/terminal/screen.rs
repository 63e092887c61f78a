//! What a seat sees in a terminal: the log so far, the table and the open question.

use cardwright_core::base::wording::plural;
use cardwright_engine::{Card, Item, Line, LineKind, Question, Rules, View, Visibility, ZoneInfo, ZoneView};
use cardwright_table::examples::Example;
use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::answer::Menu;
use super::drawing::{NARROWEST, Tile, facts, grid};
use crate::output::{self, BOLD, DIM, NOTICE, PLAIN, paint};

/// More options than this are drawn without their rules text, so that they fit on one screen.
const MAX_FULL_CARDS: usize = 8;

pub struct Screen {
    pub rules: Rules,
    /// Lists with no drawing, colour or wrapping.
    pub is_plain: bool,
}

impl Screen {
    pub fn paint(&self, style: anstyle::Style, text: &str) -> String {
        paint(if self.is_plain { PLAIN } else { style }, text)
    }

    fn draws(&self) -> bool {
        !self.is_plain && output::terminal_width() >= NARROWEST
    }

    /// A line that is too long goes on under itself.
    pub fn line(&self, indent: &str, style: anstyle::Style, text: &str) -> String {
        if self.is_plain {
            return format!("{indent}{}\n", self.paint(style, text));
        }
        let hanging = format!("{indent}  ");
        let options = textwrap::Options::new(output::terminal_width())
            .initial_indent(indent)
            .subsequent_indent(&hanging);
        textwrap::wrap(text, options).iter().map(|line| self.paint(style, line) + "\n").collect()
    }

    pub fn log(&self, lines: &[Line]) -> String {
        let is_drawn_instead =
            |line: &&Line| self.draws() && line.kind == LineKind::Zone && line.owner.is_none();
        let line = |line: &Line| match line.kind {
            LineKind::Heading | LineKind::Result => format!("\n{}", self.line("", BOLD, &line.text)),
            LineKind::Zone | LineKind::Detail => self.line(line.indent(), DIM, &line.text),
            LineKind::Undo => self.line(line.indent(), NOTICE, &line.text),
            _ => self.line(line.indent(), PLAIN, &line.text),
        };
        lines.iter().filter(|line| !is_drawn_instead(line)).map(line).collect()
    }

    fn kind(&self, zone: &ZoneView) -> Option<&ZoneInfo> {
        self.rules.info().zone(&zone.name)
    }

    fn tile(&self, key: String, card: &Card, is_brief: bool) -> Tile {
        Tile { key, label: card.label.clone(), look: self.rules.appearance(card), is_brief }
    }

    /// The table, then the question's options.
    pub fn question(&self, view: &View, question: &Question) -> String {
        let offered: Vec<usize> = question
            .options
            .iter()
            .filter_map(|option| if let Item::Card(card) = option { Some(card.id) } else { None })
            .collect();
        let mut text = String::from("\n");
        let rank =
            |zone: &&ZoneView| zone.owner.as_ref().map_or(1, |owner| if *owner == view.seat { 2 } else { 0 });
        let mut zones: Vec<&ZoneView> = view.zones.iter().collect();
        zones.sort_by_key(|zone| {
            (
                rank(zone),
                self.kind(zone).is_some_and(|kind| kind.visible == Visibility::Owner) == (rank(zone) == 2),
            )
        });
        text.extend(zones.into_iter().filter_map(|zone| self.zone(view, zone, &offered)));
        if !view.pending.is_empty() {
            text += &self.line("", DIM, "Pending, the latest first");
            text.extend(
                view.pending.iter().rev().map(|effect| {
                    self.line("  ", PLAIN, &format!("{} ({})", effect.label, effect.controller))
                }),
            );
        }
        let status = self.status(view);
        let in_one_line = status.join("  |  ");
        if self.is_plain || in_one_line.width() <= output::terminal_width() {
            text += &self.line("", PLAIN, &in_one_line);
        } else {
            text.extend(status.iter().map(|part| self.line("", PLAIN, part)));
        }
        let (menu, is_crowded) = (Menu::new(question), offered.len() > MAX_FULL_CARDS);
        if is_crowded && self.draws() {
            text += &self.legend(question);
        }
        let (mut by_zone, mut words) = (IndexMap::<String, Vec<(String, &Card)>>::new(), String::new());
        for (position, option) in question.options.iter().enumerate() {
            let Item::Card(card) = option else {
                words += &self.line("  ", PLAIN, &format!("{}. {option}", menu.key(position)));
                continue;
            };
            let home =
                view.zones.iter().find(|zone| zone.cards.iter().flatten().any(|held| held.id == card.id));
            let heading =
                home.map_or("Cards".to_owned(), |zone| format!("From {}", place(view, zone, "your")));
            by_zone.entry(heading).or_default().push((menu.key(position), card));
        }
        for (heading, cards) in by_zone {
            text += &self.line("", DIM, &heading);
            text += &self.cards(cards, is_crowded, question.groups.is_some());
        }
        text + &*words
    }

    /// Cards with their rules text, each after its key if it has one.
    fn cards(&self, cards: Vec<(String, &Card)>, is_brief: bool, is_steady: bool) -> String {
        if self.draws() {
            let tiles: Vec<Tile> =
                cards.into_iter().map(|(key, card)| self.tile(key, card, is_brief)).collect();
            return grid(&tiles, output::terminal_width(), is_steady) + "\n";
        }
        let line = |(key, card): (String, &Card)| {
            let (key, about) =
                (if key.is_empty() { key } else { key + ". " }, self.rules.appearance(card).about);
            let about = in_one_line(&about);
            let colon = if about.is_empty() { "" } else { ": " };
            self.line("  ", PLAIN, &format!("{key}{}{colon}{about}", self.with_facts(card)))
        };
        cards.into_iter().map(line).collect()
    }

    fn with_facts(&self, card: &Card) -> String {
        let facts = facts(&self.rules.appearance(card), &card.label);
        if facts.is_empty() { card.label.clone() } else { format!("{} ({})", card.label, facts.join(", ")) }
    }

    /// The rules text of one card of each type on offer.
    fn legend(&self, question: &Question) -> String {
        let cards = question.options.iter().filter_map(|option| {
            if let Item::Card(card) = option { Some((&card.card_type, card)) } else { None }
        });
        cards
            .collect::<std::collections::BTreeMap<_, _>>()
            .into_values()
            .filter_map(|card| self.explained(card, "", DIM))
            .collect()
    }

    fn explained(&self, card: &Card, indent: &str, style: anstyle::Style) -> Option<String> {
        let about = self.rules.appearance(card).about;
        (!about.is_empty())
            .then(|| self.line(indent, style, &format!("{}: {}", card.label, in_one_line(&about))))
    }

    pub fn prompt(&self, question: &Question) -> String {
        let asked = format!(
            "{} {}",
            self.paint(BOLD, &question.prompt),
            self.paint(DIM, &format!("[{}]", Menu::new(question).form()))
        );
        if self.is_plain { format!("{asked}\n") } else { format!("{asked} > ") }
    }

    pub fn remark(&self, text: &str) -> String {
        self.line("", NOTICE, text)
    }

    /// A zone's cards that the seat knows and is not being offered.
    fn zone(&self, view: &View, zone: &ZoneView, offered: &[usize]) -> Option<String> {
        let kind = self.kind(zone)?;
        let mut cards: Vec<&Card> = zone.cards.iter().flatten().collect();
        let mut title = place(view, zone, "Your");
        if kind.stacked {
            cards.drain(..if zone.owner.is_some() { cards.len() } else { cards.len().saturating_sub(1) });
            title += &format!(" ({})", plural(zone.cards.len(), "card"));
        }
        cards.retain(|card| !offered.contains(&card.id));
        let hidden = zone.cards.iter().filter(|card| card.is_none()).count();
        if cards.is_empty() && hidden > 0 && kind.visible == Visibility::All && !kind.stacked {
            return Some(self.line("", PLAIN, &format!("{title}: {hidden} face down")));
        } else if cards.is_empty()
            || zone.owner.is_none() && kind.visible == Visibility::None && cards.len() > 6
        {
            return None;
        } else if hidden > 0 && !kind.stacked {
            title += &format!(" (and {hidden} hidden)");
        }
        if !self.draws() {
            let listed: Vec<String> = cards.iter().map(|card| self.with_facts(card)).collect();
            return Some(self.line("", PLAIN, &format!("{title}: {}", listed.join(", "))));
        }
        let tiles: Vec<Tile> = cards.into_iter().map(|card| self.tile(String::new(), card, true)).collect();
        Some(format!("{}{}\n", self.line("", DIM, &title), grid(&tiles, output::terminal_width(), false)))
    }

    /// Scores, values, and the sizes of zones whose cards are not laid out.
    fn status(&self, view: &View) -> Vec<String> {
        let sizes = |owner: Option<&String>| {
            let own = view.zones.iter().filter(|zone| zone.owner.as_ref() == owner && !zone.cards.is_empty());
            let is_counted = |zone: &&ZoneView| {
                self.kind(zone).is_some_and(|kind| {
                    kind.stacked && owner.is_some()
                        || kind.visible != Visibility::All && owner != Some(&view.seat)
                })
            };
            own.filter(is_counted)
                .map(|zone| format!("{} {}", zone.name, zone.cards.len()))
                .collect::<Vec<_>>()
        };
        let seats = view.seats.iter().enumerate().map(|(at, seat)| {
            let name = if seat.name == view.seat && seat.name != "you" && view.seats.len() > 1 {
                format!("{} (you)", seat.name)
            } else {
                seat.name.clone()
            };
            format!(
                "{name}: {}",
                [
                    vec![format!("score {}", seat.score)],
                    self.rules.stats(view, Some(at)),
                    sizes(Some(&seat.name))
                ]
                .concat()
                .join(", ")
            )
        });
        let shared = Some([self.rules.stats(view, None), sizes(None)].concat().join(", "))
            .filter(|shared| !shared.is_empty());
        seats.chain(shared).collect()
    }

    /// The game's own explanation, its card types, and what can be typed.
    pub fn help(&self, examples: &[Example]) -> String {
        let info = self.rules.info();
        let paragraphs = [format!("{}: {}", info.name, info.about), info.help.clone()];
        let mut text: String = paragraphs
            .iter()
            .filter(|text| !text.is_empty())
            .map(|text| format!("\n{}\n", output::wrapped(text)))
            .collect();
        if !examples.is_empty() {
            text += "\n";
        }
        for Example { cards, verdict } in examples {
            text += &self.line("", PLAIN, &format!("For example, {verdict}:"));
            text += &self.cards(cards.iter().map(|card| (String::new(), card)).collect(), true, true);
        }
        text += "\n";
        text.extend(self.rules.samples(40).iter().filter_map(|card| self.explained(card, "  ", PLAIN)));
        let keys = "Type a position (3), several (1 5 9) or a label. `hint` gives advice, `why score`, `why SEAT` or `why CARD` says what a figure comes of, `undo` takes back your last answer, and `quit` leaves the game for `cardwright resume`.";
        format!("{}\n\n{}\n\n", text.trim_end(), output::wrapped(keys))
    }
}

/// A list has one line for each card, so the breaks of its text are marked.
fn in_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty())).join(" / ")
}

fn place(view: &View, zone: &ZoneView, your: &str) -> String {
    match &zone.owner {
        Some(owner) if *owner == view.seat => format!("{your} {}", zone.name),
        Some(owner) => format!("{owner}'s {}", zone.name),
        None => zone.name.clone(),
    }
}
