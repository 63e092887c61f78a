//! How one card looks, for whoever draws it.

use super::view::{Card, Fields, Item};
use crate::content::definition::Definition;
use crate::content::look::{COLORS, MAX_SYMBOLS, Symbol, is_color};
use crate::content::template::Reading;

/// The look of one card, with nothing left to fill in. Its texts come from a pack, so escape them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Appearance {
    /// Its heading. A card that is all picture has none.
    pub title: String,
    /// A large figure or letter.
    pub value: String,
    /// A few words at its foot.
    pub caption: String,
    /// Its rules text.
    pub about: String,
    /// The name of a colour, or `#rrggbb`.
    pub color: String,
    /// The shape that it shows.
    pub symbol: Option<Symbol>,
    /// How often it shows that shape.
    pub count: usize,
    /// How the shape is filled.
    pub fill: Fill,
    /// Its values, as [`Fields::stats`] gives them; then whether it is silenced or face down, and its pile's size.
    pub stats: Vec<String>,
    /// The text of an SVG file.
    pub art: Option<String>,
}

/// How a symbol is filled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fill {
    /// With its colour.
    Solid,
    /// With stripes of its colour.
    Striped,
    /// Not at all.
    Outline,
}

impl Appearance {
    pub(crate) fn of(definition: &Definition, card: &Card) -> Self {
        let card_type = definition.type_named(&card.card_type).map(|id| &definition.types[id]);
        let field = |name: &str, reading| {
            let stored = card.stored.get(name).filter(|_| reading == Some(Reading::Stored));
            stored
                .or(card.params.get(name))
                .or(card.values.get(name))
                .map(Item::to_string)
                .unwrap_or_default()
        };
        let [title, value, caption, color, symbol, count, fill] =
            card_type.map(|card_type| card_type.look.fill(field)).unwrap_or_default();
        // A type with no colour of its own keeps the same one from game to game.
        let own_color = || COLORS[card.card_type.bytes().map(usize::from).sum::<usize>() % 9].to_owned();
        let marks = [
            card.silenced.then(|| "silenced".to_owned()),
            card.face_down.then(|| "face down".to_owned()),
            card.count.map(|count| format!("{count} left")),
        ];
        Self {
            title: title.unwrap_or_else(|| card.label.clone()),
            value: value.unwrap_or_default(),
            caption: caption.unwrap_or_default(),
            about: card_type.map(|card_type| card_type.about.fill_as_asked(field)).unwrap_or_default(),
            color: color.filter(|color| is_color(color)).unwrap_or_else(own_color),
            symbol: symbol
                .and_then(|name| definition.symbols.iter().find(|symbol| symbol.name == name))
                .cloned(),
            count: count.and_then(|count| count.parse().ok()).unwrap_or(1).min(MAX_SYMBOLS),
            fill: match fill.as_deref() {
                Some("striped") => Fill::Striped,
                Some("outline") => Fill::Outline,
                _ => Fill::Solid,
            },
            stats: card.values.stats().into_iter().chain(marks.into_iter().flatten()).collect(),
            art: card_type.and_then(|card_type| card_type.art.as_ref()).map(|source| source.text.clone()),
        }
    }
}

impl Fields {
    /// Those that are not zero, false or empty, as people read them: "power 7", "asleep".
    pub fn stats(&self) -> Vec<String> {
        let stat = |(name, value): (&str, &Item)| {
            let name = name.replace('_', " ");
            match value {
                Item::None | Item::Bool(false) | Item::Int(0) => None,
                Item::Text(text) if text.is_empty() => None,
                Item::List(items) if items.is_empty() => None,
                Item::Bool(true) => Some(name),
                value => Some(format!("{name} {value}")),
            }
        };
        self.iter().filter_map(stat).collect()
    }
}
