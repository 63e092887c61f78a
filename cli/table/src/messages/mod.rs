//! What a page is sent. The page's `types.d.ts` is written from these, by the test below.

mod conversions;

use std::collections::BTreeMap;

use cardwright_engine::{Diagnostic, Item, LineKind, Visibility};
use serde::Serialize;

macro_rules! messages {
    ($($(#[$meta:meta])* pub struct $name:ident $body:tt)*) => {
        $(
            #[derive(Clone, Serialize)]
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

    pub struct Corner { name: String, text: String, is_changed: bool, is_raised: bool, is_better: Option<bool> }

    pub struct Symbol { path: String, height: usize, ink: Option<String> }

    pub struct Span { text: String, is_bold: bool, is_italic: bool, symbol: Option<Symbol> }

    /// `key` fetches it as it is printed. The rest is for a card that is too small for that to be read.
    pub struct Face {
        key: String,
        /// Its width over its height.
        shape: f64,
        /// Its current values, where its template has no place for them.
        unshown: Vec<String>,
        has_small_text: bool,
        color: String,
        ink: String,
        /// Which part of its art is kept, if it has any. Otherwise it has an emblem, as SVG.
        crop: Option<String>,
        emblem: Option<String>,
        pip: Option<Symbol>,
        title: String,
        value: String,
        caption: String,
        about: Vec<Span>,
        corners: Vec<Option<Corner>>,
        marks: Vec<String>,
        is_picture: bool,
        /// Whether its emblem is one of the game's symbols, which may mean something.
        has_symbol: bool,
    }

    pub struct Card {
        id: usize,
        label: String,
        pub details: String,
        pub is_turned: bool,
        /// Whether it has come to the person's hand since their last answer.
        pub is_new: bool,
        /// The card that it is attached to.
        pub host: Option<usize>,
        face: Face,
        /// What a hand can be sorted by.
        params: Vec<(String, Scalar)>,
    }

    pub struct Example { cards: Vec<Card>, verdict: String }

    pub struct Zone {
        pub name: String,
        pub owner: Option<String>,
        #[cfg_attr(test, ts(type = r#""none" | "owner" | "all""#))]
        pub visible: Visibility,
        pub stacked: bool,
        pub keep_places: bool,
        pub label: String,
        pub is_active: bool,
        pub row: Option<usize>,
        /// Such as "power 12".
        pub total: Option<String>,
        /// For a trick, the seat that played each card.
        pub played_by: Option<Vec<Option<String>>>,
        /// For a zone of piles, the place and the label of each that has run out.
        pub empty_piles: Option<Vec<(usize, String)>>,
        pub cards: Vec<Option<Card>>,
    }

    /// `label` is its person's name, or else its own. `change` is that of its score since the reader's last answer.
    pub struct Seat {
        pub name: String,
        pub label: String,
        pub is_named: bool,
        pub player: String,
        pub team: Option<usize>,
        pub score: i64,
        pub change: i64,
        pub stats: Vec<String>,
    }

    /// A `pair` has a number for its item, which can be in only one pick, and one for its partner. Where
    /// both are cards, `paired` has their ids.
    pub struct Choice {
        pub label: String,
        pub card: Option<usize>,
        /// The card whose ability or pending effect it is.
        pub source: Option<usize>,
        pub seat: Option<String>,
        pub pair: Option<[usize; 2]>,
        pub paired: Option<[usize; 2]>,
    }

    pub struct Pending { pub label: String, pub controller: String, pub card: Option<usize> }

    pub struct Question {
        pub prompt: String,
        pub min: usize,
        pub max: usize,
        /// Where only some groups are accepted, the fewest cards in one.
        pub smallest_group: Option<usize>,
        pub options: Vec<Choice>,
        /// The card whose move this is a part of.
        pub acting: Option<usize>,
        pub can_cancel: bool,
    }

    pub struct Line {
        #[cfg_attr(test, ts(type = "string"))]
        pub kind: LineKind,
        pub text: String,
        pub is_routine: bool,
        pub is_move: bool,
    }

    pub struct Title { id: String, name: String, about: String, help: String }

    /// `lines` are those of the reader's log that it would take back.
    pub struct Undo { pub by: String, pub agreed: Vec<String>, pub refused_by: Option<String>, pub lines: Vec<String> }

    pub struct Note { pub turn: u32, pub text: String }

    pub struct Screen {
        pub id: String,
        pub game: Title,
        pub seed: Option<u64>,
        /// Names the position. A move is for one step.
        pub step: String,
        /// Changes with the step, and with all else on the screen.
        pub revision: String,
        /// The key of a hidden card's picture.
        pub back: String,
        /// Empty for a watcher.
        pub seat: String,
        pub turn: u32,
        pub on_turn: String,
        pub seats: Vec<Seat>,
        pub score_label: String,
        pub lowest_wins: bool,
        pub stats: Vec<String>,
        pub zones: Vec<Zone>,
        pub pending: Vec<Pending>,
        pub question: Option<Question>,
        pub is_waiting: bool,
        pub is_shared: bool,
        /// The seats whose own decks it waits for. Until there are none, it has no cards.
        pub choosing: Vec<String>,
        pub can_undo: bool,
        pub undo: Option<Undo>,
        /// Otherwise a bot would take the person's seat.
        pub concession_ends_game: bool,
        pub conceded: Option<String>,
        /// The person's own.
        pub notes: Vec<Note>,
        pub winners: Option<Vec<String>>,
        pub is_draw: bool,
        pub fault: Option<Fault>,
        pub log: Vec<Line>,
        pub log_length: usize,
        /// How many of the log's last lines have come since the reader's last answer.
        pub news: usize,
        /// Whether an undo has gone back past cards that were newly seen.
        pub has_peeked: bool,
        /// The table that its people have gone on to.
        pub next: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub refusal: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub hint: Option<Vec<usize>>,
        /// In a review, the options that the person picked.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub picked: Option<Vec<usize>>,
        /// On a table's first screen, that of its seat.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pub token: Option<String>,
    }

    pub struct Reason { text: String, amount: Option<i64>, place: Option<String>, details: Vec<Reason> }

    pub struct Status {
        pub step: String,
        pub revision: String,
        pub has_news: bool,
        /// By seat, for each person: whether they are `here`, have `left`, or are only `invited` so far.
        #[cfg_attr(test, ts(type = r#"Record<string, "here" | "left" | "invited">"#))]
        pub presence: BTreeMap<String, &'static str>,
        /// The seats that the game waits for. Where that would give a secret away, all that it could be, and not `is_sure`.
        pub waiting_for: Vec<String>,
        pub is_sure: bool,
        pub has_new_content: bool,
        pub faults: Vec<Fault>,
    }

    /// For each seat: its chance of winning or, in a game that is played for score, its expected score.
    pub struct Estimate { pub values: Vec<f64>, pub margin: f64, pub games: u64 }

    /// `lines` tell what came next. `prompt` and `answer` are the reader's own, if they were asked here.
    pub struct Stop { pub turn: u32, pub prompt: Option<String>, pub answer: Option<String>, pub lines: Vec<String>, pub estimate: Option<Estimate> }

    /// What the bot would have answered, and where that would have left the seat.
    pub struct Advice { pub answer: String, pub is_the_same: bool, pub value: Option<f64> }

    /// From the stop `at` to the next.
    pub struct Swing { pub at: usize, pub seat: usize, pub from: f64, pub to: f64, pub advice: Option<Advice> }

    pub struct Review { pub stops: Vec<Stop>, pub swings: Vec<Swing>, pub is_of_scores: bool, pub progress: f64 }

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
        deals_decks: bool,
    }

    /// `look` changes with its templates, fonts and pictures, once its cards have been asked for.
    pub struct Listing { pub id: String, pub version: Option<String>, pub look: Option<String>, pub faults: Vec<Fault>, pub game: Option<Game> }

    pub struct Unfinished {
        pub id: String,
        pub game: String,
        pub seed: Option<u64>,
        /// In seconds since 1970.
        pub played_at: u64,
        pub turn: u32,
        /// An exported page lists finished games too, for their records.
        pub is_over: bool,
        pub scores: Vec<(String, i64)>,
        pub players: Vec<String>,
        pub options: Vec<String>,
    }

    /// With no seat, a watcher's. `is_hosts` says that whoever started the game took that seat.
    pub struct Invitation { pub seat: Option<String>, pub name: Option<String>, pub is_hosts: bool, pub token: String }

    /// Who should have the one screen that several people share.
    pub struct Holder { pub name: String, pub token: Option<String> }

    pub struct Invitations { pub address: Option<String>, pub links: Vec<Invitation> }

    /// `name` is what a list calls it. Its `words` are its tags and the params that are texts, each with its name.
    pub struct PoolCard {
        pub name: String,
        pub label: String,
        pub about: String,
        pub limit: Option<usize>,
        pub words: Vec<(String, String)>,
        #[cfg_attr(test, ts(type = "Record<string, number>"))]
        pub numbers: BTreeMap<String, i64>,
    }

    pub struct Proof {
        pub card: Card,
        pub words: Vec<(String, String)>,
        #[cfg_attr(test, ts(type = "Record<string, number>"))]
        pub numbers: BTreeMap<String, i64>,
        pub problems: Vec<Fault>,
    }

    /// `total` counts the faces that are left out too.
    pub struct Proofs { pub version: String, pub name: String, pub cards: Vec<Proof>, pub total: u64, pub faults: Vec<Fault> }

    pub struct DeckPart { pub title: String, pub min: Option<usize> }

    pub struct NamedList { pub name: String, pub text: String }

    /// The main part is the first.
    pub struct CardPool { pub game: Title, pub parts: Vec<DeckPart>, pub cards: Vec<PoolCard>, pub lists: Vec<NamedList> }

    pub struct DeckLine { pub part: String, pub name: String, pub count: usize }

    /// `unread` has warnings too, and `is_read` says that it has no errors.
    pub struct DeckVerdict { pub lines: Vec<DeckLine>, pub objections: Vec<String>, pub unread: Vec<Fault>, pub is_read: bool }

    pub struct SavedDeck { pub name: String, pub file: String }

    pub struct SavedTest { pub files: Vec<String>, pub remarks: Vec<String> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_types_are_those_of_the_messages() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../serve/page/types.d.ts");
        let types: String =
            declarations().iter().map(|declaration| format!("\nexport {declaration}\n")).collect();
        let types = format!(
            "// Written from cli/table/src/messages/mod.rs by: CARDWRIGHT_WRITE_TYPES=1 cargo test -p cardwright-table\n{types}"
        );
        if std::env::var_os("CARDWRIGHT_WRITE_TYPES").is_some() {
            std::fs::write(path, &types).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), types);
    }
}
