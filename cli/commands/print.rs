//! `print`.

use cardwright_engine::internal::{Event, Player, PlayerName, play_on, plural, ruleset_of};
use maud::{Markup, html};

use crate::args::{Paper, Print};
use crate::art::{document, svg};
use crate::failure::Done;
use crate::output;
use crate::storage;
use crate::text::inert;
use crate::workspace::fresh_seed;

/// Poker size, in millimetres.
const CARD: [f64; 2] = [63.0, 88.0];
const ACROSS: usize = 3;

pub fn run(args: &Print) -> Done {
    let (loaded, seed) = (args.setup.load()?, args.setup.seed.unwrap_or_else(fresh_seed));
    let rules = ruleset_of(&loaded);
    let players = vec![PlayerName::Random; rules.seats];
    let deck_of = |seed| -> Done<Vec<Markup>> {
        let mut session = args.setup.start(&rules, &players, seed)?;
        play_on(&mut session, &vec![Player::Random; rules.seats]);
        let is_in_setup = |event: &&Event| !matches!(event, Event::State { .. });
        if let Some(fault) =
            session.fault().filter(|_| session.events().iter().all(|event| is_in_setup(&event)))
        {
            return Err(args.setup.reproducible(fault.clone(), &players, seed).into());
        }
        let made = |events: &mut dyn Iterator<Item = &Event>| -> Vec<Markup> {
            let cards =
                events.flat_map(
                    |event| if let Event::Create { cards, .. } = event { cards.as_slice() } else { &[] },
                );
            cards
                .map(|shown| svg::card(&loaded.appearance(&rules.as_printed(&shown.card)), &shown.card.label))
                .collect()
        };
        // A game that makes no cards in setup has those that it makes in play.
        Ok(Some(made(&mut session.events().iter().take_while(is_in_setup)))
            .filter(|cards| !cards.is_empty())
            .unwrap_or_else(|| made(&mut session.events().iter())))
    };
    let cards = deck_of(seed)?;
    let is_generated = deck_of(seed ^ 1)
        .is_ok_and(|other| other.iter().map(|card| &card.0).ne(cards.iter().map(|card| &card.0)));
    let title = if is_generated {
        format!("{}, seed {seed}", rules.definition.name)
    } else {
        rules.definition.name.clone()
    };
    storage::save(&args.out, &page(&title, &cards, args.paper))?;
    let sheets = plural(cards.len().div_ceil(ACROSS * ACROSS), "sheet");
    output::say(output::plain(&format!(
        "{title}: {} on {sheets} in {}",
        plural(cards.len(), "card"),
        args.out.display()
    )))?;
    output::aside("Open it in a browser, and print at 100% with no margins or headers.");
    Ok(())
}

fn page(title: &str, cards: &[Markup], paper: Paper) -> String {
    let (name, [width, height]) = match paper {
        Paper::A4 => ("A4", [210.0, 297.0]),
        Paper::Letter => ("letter", [215.9, 279.4]),
    };
    let [left, top] = [(width - 3.0 * CARD[0]) / 2.0, (height - 3.0 * CARD[1]) / 2.0];
    let marks: String = (0..=ACROSS)
        .map(|line| {
            let [x, y] = [left + line as f64 * CARD[0], top + line as f64 * CARD[1]];
            format!(
                "M{x:.2} {:.2}v-6M{x:.2} {:.2}v6M{:.2} {y:.2}h-6M{:.2} {y:.2}h6",
                top - 1.0,
                height - top + 1.0,
                left - 1.0,
                width - left + 1.0
            )
        })
        .collect();
    let count = cards.len().div_ceil(ACROSS * ACROSS);
    let sheets = html! {
        @for (index, cards) in cards.chunks(ACROSS * ACROSS).enumerate() {
            section.sheet {
                svg.marks viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" {
                    path d=(marks) {}
                    text x=(format!("{:.2}", left + 2.0)) y=(format!("{:.2}", top - 1.5)) {
                        (inert(title)) ", " (index + 1) " of " (count)
                    }
                }
                div { @for card in cards { (card) } }
            }
        }
    };
    let style = format!(
        "@page {{ size: {name}; margin: 0 }}\n.sheet {{ width: {width}mm; height: {height}mm }}\n.sheet > div {{ left: {left:.2}mm; top: {top:.2}mm }}\n{}",
        include_str!("../art/sheets.css")
    );
    document(title, &style, sheets)
}
