//! How a card looks: a few words, a colour and a repeated symbol, all of which may follow its params.

use super::definition::{Definition, Domain, Param};
use super::node::{Node, Reader};
use super::template::Template;
use crate::observe::view::{Card, Item};

pub const COLORS: &[&str] =
    &["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "gray", "black"];
const FILLS: &[&str] = &["solid", "striped", "outline"];
const KEYS: [&str; 7] = ["title", "value", "caption", "color", "symbol", "count", "fill"];
const MAX_SYMBOLS: usize = 10;

/// A shape that cards can show: an SVG path in a box 100 wide, and its stand-in for terminals.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub path: String,
    pub height: usize,
    /// Rows of characters, in which `#` takes the fill.
    pub text: Vec<String>,
}

#[derive(Default)]
pub struct Look {
    base: Layer,
    /// A param or value, one way that it may print, and what changes then.
    cases: Vec<(String, String, Layer)>,
}

type Layer = [Option<Template>; KEYS.len()];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    Solid,
    Striped,
    Outline,
}

/// The look of one card, with nothing left to fill in.
#[derive(Clone, Debug)]
pub struct Appearance<'a> {
    pub title: String,
    pub value: String,
    pub caption: String,
    pub about: String,
    /// One of `COLORS`, or `#rrggbb`.
    pub color: String,
    pub symbol: Option<&'a Symbol>,
    pub count: usize,
    pub fill: Fill,
    /// Its values that are not zero, false or empty, as "power 7".
    pub stats: Vec<String>,
    /// The text of an SVG file.
    pub art: Option<&'a str>,
}

fn is_color(text: &str) -> bool {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    COLORS.contains(&text) || text.strip_prefix('#').is_some_and(is_hex)
}

pub fn read_symbols(reader: &mut Reader, table: Option<&Node>) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for entry in reader.entries(table) {
        reader.allow_only(&entry.node, &["path", "height", "text"]);
        let path = reader.string(entry.node.get("path"));
        let is_path_data = |c: char| "MmLlHhVvCcSsQqTtAaZzEe0123456789.,+- \n\t".contains(c);
        if path.is_empty() || !path.chars().all(is_path_data) {
            let place = &entry.node.get("path").unwrap_or(&entry.node).place;
            let fault = place.error(format!("symbol `{}` needs a `path` of SVG path data", entry.key));
            reader.faults.push(fault.hint("such as \"M50 0 L100 50 L50 100 L0 50 Z\""));
        }
        let rows = reader.texts(entry.node.get("text")).unwrap_or_default();
        if let Some((_, place)) = rows
            .iter()
            .enumerate()
            .find(|(at, (row, _))| *at >= 5 || row.chars().count() > 16)
            .map(|found| found.1)
        {
            reader.faults.push(place.error("a symbol's text may have at most 5 rows of 16 characters"));
        }
        let text = rows.into_iter().map(|(row, _)| row.to_owned()).collect();
        let height = reader.count(entry.node.get("height"), 1..=400).unwrap_or(100);
        symbols.push(Symbol { name: entry.key.clone(), path, height, text });
    }
    symbols
}

impl Look {
    pub fn read(
        reader: &mut Reader,
        node: Option<&Node>,
        game: &Definition,
        fields: &[String],
        params: &[Param],
    ) -> Self {
        let Some(node) = node else { return Self::default() };
        reader.allow_only(node, &[&KEYS[..], &["when"]].concat());
        let mut look = Self { base: read_layer(reader, node, game, fields), cases: Vec::new() };
        for field in reader.entries(node.get("when")) {
            let position = fields.iter().position(|name| *name == field.key);
            if position.is_none() {
                let fault =
                    field.place.error(format!("`{}` is not a param or value of this card", field.key));
                reader.faults.push(fault.suggest(&field.key, fields));
            }
            for case in reader.entries(Some(&field.node)) {
                reader.allow_only(&case.node, &KEYS);
                if let Some(Domain::List(values)) =
                    position.and_then(|at| params.get(at)).map(|param| &param.domain)
                {
                    let shown: Vec<String> = values.iter().map(|&value| game.texts.show(value)).collect();
                    if !shown.contains(&case.key) {
                        let fault =
                            case.place.warning(format!("param `{}` is never `{}`", field.key, case.key));
                        reader.faults.push(fault.suggest(&case.key, shown));
                    }
                }
                look.cases.push((
                    field.key.clone(),
                    case.key.clone(),
                    read_layer(reader, &case.node, game, fields),
                ));
            }
        }
        look
    }
}

fn read_layer(reader: &mut Reader, node: &Node, game: &Definition, fields: &[String]) -> Layer {
    KEYS.map(|key| {
        let node = node.get(key)?;
        if key == "count" && matches!(node.data, super::node::Data::Int(_)) {
            return Some(Template::literal(&reader.count(Some(node), 0..=MAX_SYMBOLS)?.to_string()));
        }
        let template = Template::read(reader, Some(node), fields)?;
        let symbols: Vec<&str> = game.symbols.iter().map(|symbol| symbol.name.as_str()).collect();
        let _checked = match (key, template.as_literal()) {
            ("color", Some(color)) if !is_color(color) => reader.one_of(Some(node), "colour", COLORS),
            ("fill", Some(_)) => reader.one_of(Some(node), "fill", FILLS),
            ("symbol", Some(_)) => reader.one_of(Some(node), "symbol", &symbols),
            _ => None,
        };
        Some(template)
    })
}

impl Definition {
    /// The face of one of this game's cards.
    pub fn appearance(&self, card: &Card) -> Appearance<'_> {
        let card_type = &self.types[self.type_named(&card.card_type).unwrap_or_default()];
        let field = |name: &str| {
            card.params.get(name).or(card.values.get(name)).map(Item::to_string).unwrap_or_default()
        };
        let look = &card_type.look;
        let cases =
            look.cases.iter().filter(|(name, shown, _)| field(name) == *shown).map(|(_, _, layer)| layer);
        let layers: Vec<&Layer> = [&look.base].into_iter().chain(cases).collect();
        let [title, value, caption, color, symbol, count, fill] = std::array::from_fn(|key| {
            layers.iter().rev().find_map(|layer| layer[key].as_ref()).map(|template| template.fill(field))
        });
        // A type with no colour of its own keeps the same one from game to game.
        let own_color = || COLORS[card_type.id.bytes().map(usize::from).sum::<usize>() % 9].to_owned();
        Appearance {
            title: title.unwrap_or_else(|| card.label.clone()),
            value: value.unwrap_or_default(),
            caption: caption.unwrap_or_default(),
            about: card_type.about.fill(field),
            color: color.filter(|color| is_color(color)).unwrap_or_else(own_color),
            symbol: symbol.and_then(|name| self.symbols.iter().find(|symbol| symbol.name == name)),
            count: count.and_then(|count| count.parse().ok()).unwrap_or(1).min(MAX_SYMBOLS),
            fill: match fill.as_deref() {
                Some("striped") => Fill::Striped,
                Some("outline") => Fill::Outline,
                _ => Fill::Solid,
            },
            stats: card.values.iter().filter_map(|(name, value)| stat(name, value)).collect(),
            art: card_type.art.as_ref().map(|source| source.text.as_str()),
        }
    }
}

/// "power 7", unless the value is zero, false or empty.
pub fn stat(name: &str, value: &Item) -> Option<String> {
    let name = name.replace('_', " ");
    match value {
        Item::None | Item::Bool(false) | Item::Int(0) => None,
        Item::Text(text) if text.is_empty() => None,
        Item::Bool(true) => Some(name),
        value => Some(format!("{name} {value}")),
    }
}
