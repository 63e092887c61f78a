//! What a seat sees in a terminal: the log so far, the table and the open question.

use cardwright_core::base::wording::plural;
use cardwright_engine::{
    Card, Highlights, Item, Line, LineKind, Question, Rules, View, Visibility, ZoneInfo, ZoneView,
};
use cardwright_table::examples::Example;
use cardwright_table::zones;
use indexmap::{IndexMap, IndexSet};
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

    fn place(&self, view: &View, zone: &ZoneView, your: &str) -> String {
        let label = self.rules.ruleset().definition.display.zone_label(&zone.name);
        match &zone.owner {
            Some(owner) if *owner == view.seat => format!("{your} {label}"),
            Some(owner) if owner == "you" => format!(
                "seat {}'s {label}",
                1 + view.seats.iter().take_while(|seat| seat.name != "you").count()
            ),
            Some(owner) => format!("{owner}'s {label}"),
            None => label,
        }
    }

    fn tile(&self, key: String, card: &Card, is_brief: bool) -> Tile {
        Tile { key, label: card.label.clone(), look: self.rules.appearance(card), is_brief }
    }

    /// The table, then the question's options.
    pub fn question(&self, view: &View, highlights: &Highlights, question: &Question) -> String {
        let text = self.table(view, highlights, question, false);
        // Drawn cards take several lines each, and the far side of a crowded table would scroll away.
        if self.draws() && text.lines().count() + 2 > output::terminal_height() {
            self.table(view, highlights, question, true)
        } else {
            text
        }
    }

    fn table(&self, view: &View, highlights: &Highlights, question: &Question, is_listed: bool) -> String {
        let offered: Vec<usize> = question
            .options
            .iter()
            .filter_map(|option| if let Item::Card(card) = option { Some(card.id) } else { None })
            .collect();
        let mut text = String::from("\n");
        let rank =
            |zone: &&ZoneView| zone.owner.as_ref().map_or(1, |owner| if *owner == view.seat { 2 } else { 0 });
        let mut zones = Vec::from_iter(view.zones.iter().enumerate());
        zones.sort_by_key(|(_, zone)| {
            (
                rank(zone),
                self.kind(zone).is_some_and(|kind| kind.visible == Visibility::Owner) == (rank(zone) == 2),
            )
        });
        let played_by = |at| highlights.played_by.get(&at).map_or(&[][..], Vec::as_slice);
        text.extend(
            zones
                .into_iter()
                .filter_map(|(at, zone)| self.zone(view, zone, played_by(at), &offered, is_listed)),
        );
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
        if is_crowded && self.draws() && (!is_listed || question.groups.is_some()) {
            text += &self.legend(question);
        }
        let (mut by_zone, mut words) = (IndexMap::<String, Vec<(String, &Card)>>::new(), String::new());
        for (position, option) in question.options.iter().enumerate() {
            let Item::Card(card) = option else {
                let is_own = question.seats[position]
                    .is_some_and(|seat| view.seats[seat].name == view.seat && view.seat != "you");
                words += &self.line(
                    "  ",
                    PLAIN,
                    &format!("{}. {option}{}", menu.key(position), if is_own { " (yourself)" } else { "" }),
                );
                continue;
            };
            let home =
                view.zones.iter().find(|zone| zone.cards.iter().flatten().any(|held| held.id == card.id));
            let heading =
                home.map_or("Cards".to_owned(), |zone| format!("From {}", self.place(view, zone, "your")));
            by_zone.entry(heading).or_default().push((menu.key(position), card));
        }
        for (heading, cards) in by_zone {
            text += &self.line("", DIM, &heading);
            text += &if is_listed && question.groups.is_none() {
                self.listed(cards)
            } else {
                self.cards(cards, is_crowded, question.groups.is_some())
            };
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
        self.listed(cards)
    }

    fn listed(&self, cards: Vec<(String, &Card)>) -> String {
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

    pub fn prompt(&self, view: &View, highlights: &Highlights, question: &Question) -> String {
        let (prompt, mut cards) = (
            self.rules.prompt(view).unwrap_or_default(),
            view.zones.iter().flat_map(|zone| zone.cards.iter().flatten()),
        );
        let acting = cards.find(|card| Some(card.id) == highlights.acting && !prompt.contains(&card.label));
        let asked = format!(
            "{} {}",
            self.paint(BOLD, &acting.map_or(prompt.clone(), |card| format!("{}: {prompt}", card.label))),
            self.paint(
                DIM,
                &format!(
                    "[{}{}]",
                    Menu::new(question).form(),
                    if highlights.can_cancel { ", or cancel" } else { "" }
                )
            )
        );
        if self.is_plain { format!("{asked}\n") } else { format!("{asked} > ") }
    }

    pub fn remark(&self, text: &str) -> String {
        self.line("", NOTICE, text)
    }

    /// A zone's cards that the seat knows and is not being offered.
    fn zone(
        &self,
        view: &View,
        zone: &ZoneView,
        played_by: &[Option<String>],
        offered: &[usize],
        is_listed: bool,
    ) -> Option<String> {
        let (kind, ruleset) = (self.kind(zone)?, self.rules.ruleset());
        let display = &ruleset.definition.display;
        let mut cards: Vec<&Card> = zones::sorted(&ruleset.definition, zone).into_iter().flatten().collect();
        let mut title = self.place(view, zone, "Your");
        title.extend(zones::total(display, zone).map(|total| format!(" ({total})")));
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
        // What a person holds bears on their answer, even where it cannot be picked.
        let is_held =
            kind.visible == Visibility::Owner && zone.owner.as_ref() == Some(&view.seat) && !kind.stacked;
        let player = |card: &Card| {
            let place = zone.cards.iter().position(|own| own.as_ref().is_some_and(|own| own.id == card.id));
            place.and_then(|place| played_by.get(place)?.clone())
        };
        if !self.draws() || is_listed {
            let mut tally = IndexMap::<String, usize>::new();
            for card in &cards {
                let from = player(card).map(|seat| format!(" from {seat}")).unwrap_or_default();
                *tally.entry(self.with_facts(card) + &*from).or_default() += 1;
            }
            let listed = Vec::from_iter(
                tally
                    .into_iter()
                    .map(|(text, count)| if count > 1 { format!("{text} ×{count}") } else { text }),
            );
            let texts = cards.iter().filter(|_| is_held).filter_map(|card| self.explained(card, "  ", DIM));
            return Some(
                self.line("", PLAIN, &format!("{title}: {}", listed.join(", ")))
                    + &*String::from_iter(IndexSet::<String>::from_iter(texts)),
            );
        }
        let tiles = Vec::from_iter(
            cards.into_iter().map(|card| self.tile(player(card).unwrap_or_default(), card, !is_held)),
        );
        Some(format!("{}{}\n", self.line("", DIM, &title), grid(&tiles, output::terminal_width(), false)))
    }

    /// Scores, values, and the sizes of zones whose cards are not laid out.
    fn status(&self, view: &View) -> Vec<String> {
        let ruleset = self.rules.ruleset();
        let display = &ruleset.definition.display;
        let sizes = |owner: Option<&String>| {
            let own = view.zones.iter().filter(|zone| zone.owner.as_ref() == owner && !zone.cards.is_empty());
            let is_counted = |zone: &&ZoneView| {
                self.kind(zone).is_some_and(|kind| {
                    kind.stacked && owner.is_some()
                        || kind.visible != Visibility::All && owner != Some(&view.seat)
                })
            };
            own.filter(is_counted)
                .map(|zone| format!("{} {}", display.zone_label(&zone.name), zone.cards.len()))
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
                    vec![format!(
                        "{} {}",
                        if display.score.is_empty() { "score" } else { &display.score },
                        seat.score
                    )],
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
        let keys = "Type a position (3), several (1 5 9) or a label. `hint` gives advice, `why score`, `why SEAT` or `why CARD` says what a figure comes of, `cancel` takes back a move that you are in the middle of, `undo` takes back your last answer, `concede` gives up, and `quit` leaves the game for `cardwright resume`.";
        format!("{}\n\n{}\n\n", text.trim_end(), output::wrapped(keys))
    }
}

/// A list has one line for each card, so the breaks of its text are marked.
fn in_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty())).join(" / ")
}
