//! TOML as a tree in which every key and value knows its place. Reading it collects errors and goes on.

use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{Key, Shape, names, removed};
use crate::base::diagnostic::{Diagnostic, Place, Source};
use crate::base::value::{Strings, Value};

#[derive(Clone, Debug)]
pub struct Node {
    pub data: Data,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Data {
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
    /// Something that content has no use for, by its description.
    Other(&'static str),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

pub fn parse(source: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    let mut lines = Vec::new();
    for error in errors.iter().take(100) {
        let place = Place::new(source, error.span().unwrap_or(0..0));
        let line = place.line_and_column().0;
        // The first error on a line causes the others.
        if !lines.contains(&line) && lines.len() < 10 {
            lines.push(line);
            diagnostics
                .push(place.curly_quote_on_line().unwrap_or_else(|| syntax_error(&place, error.message())));
        }
    }
    errors
        .is_empty()
        .then(|| Node { data: convert_table(source, table.get_ref()), place: Place::new(source, 0..0) })
}

fn syntax_error(place: &Place, message: &str) -> Diagnostic {
    let error = place.error(format!("this is not valid TOML: {message}"));
    let line = place.source.text.lines().nth(place.line_and_column().0 - 1).unwrap_or("");
    if line.contains('\u{a0}') {
        error.hint("this line has a no-break space; type an ordinary one")
    } else if line.contains("//") {
        error.hint("a comment starts with `#`")
    } else if line.contains("..") {
        error.hint("a range is written `{ min = 1, max = 10 }`")
    } else if message.contains("quoted") {
        error.hint("put text in \"quotes\"")
    } else {
        error
    }
}

fn convert_table(source: &Arc<Source>, table: &DeTable) -> Data {
    let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| Entry {
        key: key.get_ref().to_string(),
        place: Place::new(source, key.span()),
        node: convert(source, value),
    };
    Data::Table(table.iter().map(entry).collect())
}

fn convert(source: &Arc<Source>, value: &Spanned<DeValue>) -> Node {
    let data = match value.get_ref() {
        DeValue::Boolean(flag) => Data::Bool(*flag),
        DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
            .map_or(Data::Other("too large a number"), Data::Int),
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Array(items) => Data::List(items.iter().map(|item| convert(source, item)).collect()),
        DeValue::Table(table) => convert_table(source, table),
        DeValue::Float(_) => Data::Other("a decimal number"),
        DeValue::Datetime(_) => Data::Other("a date"),
    };
    Node { data, place: Place::new(source, value.span()) }
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Data::Table(entries) = &self.data else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.data, Data::Table(_))
    }

    /// Puts `node` at a path such as `look.color`, making the tables on the way.
    pub fn insert(&mut self, path: &str, node: Node) {
        let wrap = |inner: Node, key: &str| {
            let place = inner.place.clone();
            Node {
                data: Data::Table(vec![Entry { key: key.to_owned(), place: place.clone(), node: inner }]),
                place,
            }
        };
        let place = self.place.clone();
        self.merge(Node { place, ..path.rsplit('.').fold(node, wrap) });
    }

    /// Takes out what is at a path such as `look.color`.
    pub fn remove(&mut self, path: &str) {
        let Data::Table(entries) = &mut self.data else { return };
        match path.split_once('.') {
            Some((key, rest)) => {
                entries.iter_mut().filter(|entry| entry.key == key).for_each(|entry| entry.node.remove(rest))
            }
            None => entries.retain(|entry| entry.key != path),
        }
    }

    /// Lays `child` over this key by key. Anything but a table replaces what was there.
    pub fn merge(&mut self, child: Node) {
        match (&mut self.data, child.data) {
            (Data::Table(entries), Data::Table(additions)) => {
                for addition in additions {
                    match entries.iter_mut().find(|entry| entry.key == addition.key) {
                        Some(entry) => entry.node.merge(addition.node),
                        None => entries.push(addition),
                    }
                }
            }
            (data, replacement) => *data = replacement,
        }
        self.place = child.place;
    }

    pub fn mismatch(&self, expected: &str) -> Diagnostic {
        let found = match &self.data {
            Data::Bool(_) => "a boolean",
            Data::Int(_) => "an integer",
            Data::Text(_) => "a text",
            Data::List(_) => "a list",
            Data::Table(_) => "a table",
            Data::Other(description) => description,
        };
        let error = self.place.error(format!("expected {expected}, found {found}"));
        match &self.data {
            Data::Text(text) if text.parse::<i64>().is_ok() || text.parse::<bool>().is_ok() => {
                error.hint("leave out the quotes")
            }
            _ => error,
        }
    }
}

/// Reads nodes as the types that they should have. `None` stands for a missing or an invalid one.
pub struct Reader<'a> {
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub strings: &'a Strings,
}

impl Reader<'_> {
    pub fn reject<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    pub fn entries<'n>(&mut self, node: Option<&'n Node>) -> &'n [Entry] {
        match node {
            Some(Node { data: Data::Table(entries), .. }) => entries,
            Some(other) => self.reject(other.mismatch("a table")).unwrap_or_default(),
            None => &[],
        }
    }

    /// Reports every key of a table that is not among `known`.
    pub fn allow_only(&mut self, node: &Node, known: &[&str]) {
        for entry in self.entries(Some(node)).iter().filter(|entry| !known.contains(&entry.key.as_str())) {
            let unknown =
                || entry.place.error(format!("unknown key `{}`", entry.key)).suggest(&entry.key, known);
            self.diagnostics.push(removed(&entry.key, &entry.place).unwrap_or_else(unknown));
        }
    }

    pub fn allow_keys(&mut self, node: &Node, keys: &[Key]) {
        self.allow_only(node, &names(keys));
    }

    pub fn list<'n>(&mut self, node: Option<&'n Node>) -> Option<&'n [Node]> {
        match &node?.data {
            Data::List(items) => Some(items),
            _ => self.reject(node?.mismatch("a list in [brackets]")),
        }
    }

    pub fn text<'n>(&mut self, node: Option<&'n Node>) -> Option<&'n str> {
        match &node?.data {
            Data::Text(text) => Some(text),
            _ => self.reject(node?.mismatch("a text in \"quotes\"")),
        }
    }

    pub fn string(&mut self, node: Option<&Node>) -> String {
        self.text(node).unwrap_or_default().to_owned()
    }

    /// The texts of a list, each with its place.
    pub fn strings<'n>(&mut self, node: Option<&'n Node>) -> Option<Vec<(&'n str, &'n Place)>> {
        Some(self.list(node)?.iter().filter_map(|item| Some((self.text(Some(item))?, &item.place))).collect())
    }

    pub fn flag(&mut self, node: Option<&Node>) -> Option<bool> {
        match node?.data {
            Data::Bool(flag) => Some(flag),
            _ => self.reject(node?.mismatch("`true` or `false`")),
        }
    }

    pub fn int(&mut self, node: Option<&Node>) -> Option<i64> {
        match node?.data {
            Data::Int(number) => Some(number),
            _ => self.reject(node?.mismatch("an integer")),
        }
    }

    pub fn count(&mut self, node: Option<&Node>, allowed: RangeInclusive<usize>) -> Option<usize> {
        let number = self.int(node)?;
        let message =
            format!("expected a number from {} to {}, found {number}", allowed.start(), allowed.end());
        let count = usize::try_from(number).ok().filter(|count| allowed.contains(count));
        count.or_else(|| self.reject(node?.place.error(message)))
    }

    /// The position of a text among `choices`; `what` names them in the message.
    pub fn one_of<S: AsRef<str>>(&mut self, node: Option<&Node>, what: &str, choices: &[S]) -> Option<usize> {
        let text = self.text(node)?;
        let position = choices.iter().position(|choice| choice.as_ref() == text);
        position.or_else(|| {
            self.reject(node?.place.error(format!("unknown {what} `{text}`")).suggest(text, choices))
        })
    }

    pub fn scalar(&mut self, node: &Node) -> Option<Value> {
        match &node.data {
            Data::Bool(flag) => Some((*flag).into()),
            Data::Int(number) => Some(Value::Int(*number)),
            Data::Text(text) => Some(Value::Text(self.strings.intern(text))),
            _ => self.reject(node.mismatch("an integer, a boolean or a text")),
        }
    }
}

/// Each file laid over the ones before it.
pub fn merged(files: Vec<Node>) -> Option<Node> {
    files.into_iter().reduce(|mut parent, child| {
        parent.merge(child);
        parent
    })
}

impl Node {
    /// Whether it is of the kind that the key holds. No table counts, since it has a header of its own.
    pub fn suits(&self, key: &Key) -> bool {
        match (key.shape, &self.data) {
            (Shape::OneOf(choices), Data::Text(text)) => choices.contains(&text.as_str()),
            (Shape::Flag, Data::Bool(_))
            | (Shape::Int | Shape::Count(..), Data::Int(_))
            | (Shape::Text, Data::Text(_))
            | (Shape::List(_), Data::List(_)) => true,
            _ => false,
        }
    }
}
