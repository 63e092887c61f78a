//! A game's own words for what happens: the `story` of its `[display]`.

use std::collections::BTreeSet;

use super::definition::Definition;
use super::display::{require, shared_names, zone_names};
use super::keys::display::{CAUSES, OCCASIONS};
use super::node::{Data, Node, Reader};
use crate::base::diagnostic::Place;

/// Every event of a story is tried against each.
const MAX_PHRASES: usize = 200;

/// In the order of `OCCASIONS`.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Move,
    Create,
    Destroy,
    Shuffle,
    Play,
    Change,
    Rise,
    Fall,
    Buff,
    Grant,
    Revoke,
    Expire,
    Answer,
    Question,
    Turn,
}

#[derive(Clone)]
pub struct Phrase {
    pub on: Occasion,
    /// Each key, such as `from`, with what it must be.
    pub conditions: Vec<(&'static str, String)>,
    /// For one card or an amount of 1, and for more.
    pub say: [Wording; 2],
    pub place: Place,
}

/// Text with `{name}` placeholders. Each piece is some text and the placeholder after it, which may be empty.
#[derive(Clone, Default)]
pub struct Wording(pub Vec<(String, String)>);

impl Occasion {
    const ALL: [Self; OCCASIONS.len()] = {
        use Occasion::*;
        [
            Move, Create, Destroy, Shuffle, Play, Change, Rise, Fall, Buff, Grant, Revoke, Expire, Answer,
            Question, Turn,
        ]
    };

    /// The keys that narrow it, and its placeholders.
    fn vocabulary(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Move => (&["from", "to", "by"], &["seat", "cards", "count", "from", "to"]),
            Self::Create | Self::Destroy | Self::Play => {
                (&["zone", "by"], &["seat", "cards", "count", "zone"])
            }
            Self::Shuffle => (&["zone", "by"], &["seat", "zone"]),
            Self::Change => (&["value", "becomes", "by"], &["holder", "old", "new"]),
            Self::Rise | Self::Fall => (&["value", "becomes", "by"], &["holder", "amount", "old", "new"]),
            Self::Buff | Self::Expire => (&["value", "by"], &["holder", "amount"]),
            Self::Grant | Self::Revoke => (&["value", "by"], &["holder", "tag"]),
            Self::Answer => (&["prompt"], &["seat", "picked", "count"]),
            Self::Question => (&["prompt"], &[]),
            Self::Turn => (&[], &["seat", "turn"]),
        }
    }
}

impl Phrase {
    /// `facts` has what each of its keys is for the event.
    pub fn fits(&self, on: Occasion, facts: &[(&str, &str)]) -> bool {
        let is_change = self.on == Occasion::Change && matches!(on, Occasion::Rise | Occasion::Fall);
        (self.on == on || is_change)
            && self.conditions.iter().all(|(key, wanted)| facts.contains(&(key, wanted)))
    }

    pub fn is_silent(&self) -> bool {
        self.say[0].as_literal().is_some_and(|text| text.is_empty())
    }
}

impl Wording {
    /// Without the check of its names. `None` if a brace has no partner.
    pub fn parse(mut rest: &str) -> Option<Self> {
        let mut pieces = Vec::new();
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, from) = rest.split_at(brace);
            let is_doubled = from.starts_with("{{") || from.starts_with("}}");
            let (name, after) =
                if is_doubled { ("", &from[2..]) } else { from.strip_prefix('{')?.split_once('}')? };
            pieces.push((before.to_owned() + if is_doubled { &from[..1] } else { "" }, name.to_owned()));
            rest = after;
        }
        pieces.push((rest.to_owned(), String::new()));
        Some(Self(pieces))
    }

    pub(super) fn read(reader: &mut Reader, node: &Node, known: &BTreeSet<String>) -> Option<Self> {
        let Some(own) = Self::parse(reader.text(Some(node))?) else {
            let error = node.place.error("a brace in this text has no partner");
            return reader.reject(error.hint("write `{name}` for a placeholder, or `{{` for a brace"));
        };
        for (_, name) in own.0.iter().filter(|(_, name)| !name.is_empty() && !known.contains(name)) {
            let error = node.place.error(format!("this text cannot have `{{{name}}}`"));
            reader.diagnostics.push(error.suggest(name, known));
        }
        Some(own)
    }

    pub fn as_literal(&self) -> Option<String> {
        self.0.iter().all(|(_, name)| name.is_empty()).then(|| self.fill(|_| String::new()))
    }

    /// A seat that is called "you" takes the verb and the possessive that go with that.
    pub fn fill(&self, value: impl Fn(&str) -> String) -> String {
        let (mut text, mut follows_you) = (String::new(), false);
        for (literal, name) in &self.0 {
            match (literal.strip_prefix("'s"), literal.strip_prefix(' ')) {
                (Some(rest), _) if follows_you => text += &format!("r{rest}"),
                (_, Some(rest)) if follows_you => {
                    let (verb, rest) =
                        rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
                    text += &format!(" {}{rest}", second_person(verb));
                }
                _ => text += literal,
            }
            let filled = if name.is_empty() { String::new() } else { value(name) };
            follows_you = filled == "you";
            text += &filled;
        }
        text
    }
}

/// "pass" for "passes".
pub fn second_person(verb: &str) -> String {
    let has_es = ["sses", "shes", "ches", "xes", "zzes", "oes"].iter().any(|ending| verb.ends_with(ending));
    match verb {
        "is" => "are".to_owned(),
        "was" => "were".to_owned(),
        "has" => "have".to_owned(),
        _ if has_es => verb[..verb.len() - 2].to_owned(),
        _ if let Some(stem) = verb.strip_suffix("ies").filter(|stem| stem.len() > 1) => format!("{stem}y"),
        _ => verb.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(verb).to_owned(),
    }
}

/// `values` names every param and value.
pub(super) fn read_all(
    reader: &mut Reader,
    nodes: &[Node],
    game: &Definition,
    values: &BTreeSet<String>,
) -> Vec<Phrase> {
    let extra = nodes.get(MAX_PHRASES);
    reader.diagnostics.extend(
        extra.map(|extra| extra.place.error(format!("a story may have at most {MAX_PHRASES} phrases"))),
    );
    let mut phrases = Vec::<Phrase>::new();
    for node in nodes.iter().take(MAX_PHRASES) {
        let Some(phrase) = read(reader, node, game, values) else { continue };
        let facts = Vec::from_iter(phrase.conditions.iter().map(|(key, wanted)| (*key, wanted.as_str())));
        if let Some(earlier) = phrases.iter().find(|earlier| earlier.fits(phrase.on, &facts)) {
            let warning = node
                .place
                .warning(format!("this phrase is never used, since the one at {} fits first", earlier.place));
            reader.diagnostics.push(warning.hint("put the narrower one first"));
        }
        phrases.push(phrase);
    }
    phrases
}

fn read(reader: &mut Reader, node: &Node, game: &Definition, values: &BTreeSet<String>) -> Option<Phrase> {
    let (Some(on), Some(say)) = (node.get("on"), node.get("say")) else {
        let error = node.place.error("a phrase needs `on` and `say`");
        return reader.reject(
            error.hint("write one as `{ on = \"move\", to = \"hand\", say = \"{seat} draws {cards}\" }`"),
        );
    };
    let on = Occasion::ALL[reader.one_of(Some(on), "kind of event", OCCASIONS)?];
    let (keys, placeholders) = on.vocabulary();
    reader.allow_only(node, &[&["on", "say"], keys].concat());
    let mut conditions = Vec::new();
    for (key, wanted) in keys.iter().filter_map(|&key| Some((key, node.get(key)?))) {
        let text = match key {
            "by" => CAUSES[reader.one_of(Some(wanted), "cause", CAUSES)?].to_owned(),
            "becomes" => game.strings.show(reader.scalar(wanted)?),
            _ => reader.text(Some(wanted))?.to_owned(),
        };
        // A script may grant a tag that no card has.
        let may_be_a_tag = matches!(on, Occasion::Grant | Occasion::Revoke | Occasion::Expire);
        match key {
            "from" | "to" | "zone" => require(reader, "zone", &text, &wanted.place, &zone_names(game)),
            "value" if !may_be_a_tag && game.has_all_cards() => {
                require(reader, "value", &text, &wanted.place, values)
            }
            _ => {}
        }
        conditions.push((key, text));
    }
    let known = if on == Occasion::Question {
        shared_names(game)
    } else {
        placeholders.iter().map(|&name| name.to_owned()).collect()
    };
    let say = match &say.data {
        Data::List(forms) if forms.len() == 2 => {
            [&forms[0], &forms[1]].map(|form| Wording::read(reader, form, &known))
        }
        Data::Text(_) => [Wording::read(reader, say, &known), None],
        _ => return reader.reject(say.mismatch("a text, or a list of two: for one and for several")),
    };
    let [Some(one), several] = say else { return None };
    let phrase =
        Phrase { on, conditions, say: [one.clone(), several.unwrap_or(one)], place: node.place.clone() };
    if on == Occasion::Question && (phrase.is_silent() || phrase.conditions.is_empty()) {
        return reader
            .reject(node.place.error("a question's phrase needs a `prompt`, and some words to `say`"));
    } else if on == Occasion::Turn && phrase.is_silent() {
        return reader
            .reject(node.place.error("a turn's phrase is its heading, and needs some words to `say`"));
    }
    Some(phrase)
}
