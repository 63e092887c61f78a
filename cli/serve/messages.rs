//! What the routes give. The page's `types.d.ts` is written from these, by the test below.

use cardwright_engine::{Diagnostic, GameInfo, Item, LineKind, Rules, Visibility};
use serde::Serialize;

use crate::art::svg;

macro_rules! messages {
    ($($(#[$meta:meta])* pub struct $name:ident $body:tt)*) => {
        $(
            #[derive(Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            $(#[$meta])*
            pub struct $name $body
        )*

        #[cfg(test)]
        fn declarations() -> Vec<String> {
            let config = ts_rs::Config::new().with_large_int("number");
            vec![$(<$name as ts_rs::TS>::decl(&config)),*]
        }
    };
}

messages! {
    /// The engine's own JSON for a fault, as `check --json` has it.
    #[serde(transparent)]
    #[cfg_attr(test, ts(type = "{ severity: string, message: string, file: string | null, line: number | null, rendered: string }"))]
    pub struct Fault { pub diagnostic: Diagnostic }

    #[serde(transparent)]
    #[cfg_attr(test, ts(type = "string | number | boolean"))]
    pub struct Scalar { item: Item }

    pub struct Card { id: usize, label: String, details: String, svg: String }

    pub struct Zone {
        pub name: String,
        pub owner: Option<String>,
        #[cfg_attr(test, ts(type = r#""none" | "owner" | "all""#))]
        pub visible: Visibility,
        pub stacked: bool,
        pub keep_places: bool,
        pub cards: Vec<Option<Card>>,
    }

    pub struct Seat { pub name: String, pub player: String, pub score: i64, pub stats: Vec<String> }

    pub struct Choice { pub label: String, pub card: Option<usize> }

    pub struct Question { pub prompt: String, pub min: usize, pub max: usize, pub options: Vec<Choice> }

    pub struct Line {
        #[cfg_attr(test, ts(type = "string"))]
        pub kind: LineKind,
        pub text: String,
    }

    pub struct Title { id: String, name: String, about: String, help: String }

    pub struct Screen {
        pub id: String,
        pub game: Title,
        pub seed: u64,
        pub step: String,
        pub seat: String,
        pub turn: u32,
        pub on_turn: String,
        pub seats: Vec<Seat>,
        pub stats: Vec<String>,
        pub zones: Vec<Zone>,
        pub question: Option<Question>,
        pub is_waiting: bool,
        pub can_undo: bool,
        pub winners: Option<Vec<String>>,
        pub is_draw: bool,
        pub fault: Option<Fault>,
        pub log: Vec<Line>,
        pub log_length: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub refusal: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub hint: Option<Vec<usize>>,
    }

    pub struct Reason { text: String, place: Option<String>, details: Vec<Reason> }

    pub struct Status { pub step: String, pub has_new_content: bool, pub faults: Vec<Fault> }

    pub struct GameOption {
        name: String,
        about: String,
        default: Scalar,
        min: Option<i64>,
        max: Option<i64>,
        one_of: Vec<Scalar>,
    }

    /// `games --json` gives these too.
    pub struct Game {
        #[serde(flatten)]
        title: Title,
        seats: Vec<String>,
        min_seats: usize,
        players: Vec<String>,
        scripted_players: Vec<String>,
        options: Vec<GameOption>,
        teams: Vec<Vec<String>>,
        decks: Vec<String>,
        usual_decks: Vec<String>,
    }

    pub struct Listing { pub id: String, pub version: Option<String>, pub faults: Vec<Fault>, pub game: Option<Game> }

    pub struct Unfinished { pub id: String, pub game: String, pub seed: u64 }
}

impl Card {
    pub fn of(rules: &Rules, card: &cardwright_engine::Card) -> Self {
        let appearance = rules.appearance(card);
        let details = appearance.stats.iter().chain([&appearance.about]).filter(|text| !text.is_empty());
        Self {
            id: card.id,
            label: card.label.clone(),
            details: details.cloned().collect::<Vec<_>>().join(". "),
            svg: svg::card(&appearance, &card.label).into_string(),
        }
    }
}

impl From<cardwright_engine::Reason> for Reason {
    fn from(reason: cardwright_engine::Reason) -> Self {
        Self {
            text: reason.text,
            place: reason.place,
            details: reason.details.into_iter().map(Self::from).collect(),
        }
    }
}

impl Title {
    pub fn of(info: &GameInfo) -> Self {
        Self {
            id: info.id.clone(),
            name: info.name.clone(),
            about: info.about.clone(),
            help: info.help.clone(),
        }
    }
}

impl Game {
    pub fn of(info: &GameInfo) -> Self {
        let scalar = |item: &Item| Scalar { item: item.clone() };
        let options = info.options.iter().map(|option| GameOption {
            name: option.name.clone(),
            about: option.about.clone(),
            default: scalar(&option.default),
            min: option.min,
            max: option.max,
            one_of: option.one_of.iter().map(scalar).collect(),
        });
        Self {
            title: Title::of(info),
            seats: info.seats.clone(),
            min_seats: info.min_seats,
            players: info.players.clone(),
            options: options.collect(),
            teams: info.teams.clone(),
            decks: info.decks.clone(),
            scripted_players: info.scripted_players.clone(),
            usual_decks: info.usual_decks.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_types_are_those_of_the_messages() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/cli/serve/page/types.d.ts");
        let types: String =
            declarations().iter().map(|declaration| format!("\nexport {declaration}\n")).collect();
        let types = format!(
            "// Written from ../messages.rs by: CARDWRIGHT_WRITE_TYPES=1 cargo test --bin cardwright\n{types}"
        );
        if std::env::var_os("CARDWRIGHT_WRITE_TYPES").is_some() {
            std::fs::write(path, &types).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), types);
    }
}
