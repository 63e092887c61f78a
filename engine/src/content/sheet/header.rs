//! Finds a sheet's header row, and says what each column means.

use super::grid::{Cell, Row, column_letters};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::content::names;
use crate::content::node::{Data, Node, Reader};

/// The columns that are keys of a card type, with their other names. Any other column is a param.
const KEYS: [(&str, &[&str]); 13] = [
    ("id", &[]),
    ("label", &["name"]),
    ("about", &["text", "description"]),
    ("copies", &["qty", "quantity", "count"]),
    ("weight", &[]),
    ("at_least", &[]),
    ("priority", &[]),
    ("tags", &[]),
    ("on_play", &[]),
    ("script", &[]),
    ("active_in", &[]),
    ("never_played", &[]),
    ("reads_current", &[]),
];
/// Words that may mean copies, and may be a param.
const QUANTITIES: &str = "amount amt anzahl cantidad cards copy deck dupes duplicates duplication frequency \
    how_many num number qnt qtty quant quantite total x";

/// The game's `[columns]`: a header, and what it is renamed to unless it is dropped.
#[derive(Default)]
pub struct Renames(pub Vec<(String, Option<String>, Place)>);

pub struct Column {
    /// A key, `look.KEY` or a param. `None` if it is dropped.
    pub name: Option<String>,
    pub header: Cell,
}

pub fn is_key(name: &str) -> bool {
    KEYS.iter().any(|(key, _)| *key == name) || name.starts_with("look.")
}

/// "Mana Cost" and "mana_cost" are one header.
pub fn folded(header: &str) -> String {
    header.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

impl Renames {
    pub fn read(reader: &mut Reader, table: Option<&Node>) -> Self {
        let mut renames = Vec::new();
        for entry in reader.entries(table) {
            match &entry.node.data {
                Data::Text(name) => {
                    renames.push((folded(&entry.key), Some(folded(name)), entry.place.clone()))
                }
                Data::Bool(false) => renames.push((folded(&entry.key), None, entry.place.clone())),
                _ => reader
                    .faults
                    .push(entry.node.mismatch("a new name in \"quotes\", or `false` to drop the column")),
            }
        }
        Self(renames)
    }

    pub fn has(&self, column: &Column) -> bool {
        self.0.iter().any(|(old, ..)| *old == folded(&column.header.text))
    }

    fn meaning(&self, header: &str) -> Option<String> {
        let header = folded(header);
        let name =
            self.0.iter().find(|(old, ..)| *old == header).map_or(Some(header), |(_, new, _)| new.clone())?;
        // "Cost ($)" and "Qty." say as much without their marks.
        let has_marks =
            !names::is_id(&name) && !name.starts_with("look.") && name.contains(char::is_alphanumeric);
        let name = if has_marks { names::as_id(&name) } else { name };
        let key = KEYS.iter().find(|(_, others)| others.contains(&name.as_str())).map(|(key, _)| *key);
        Some(key.unwrap_or(if name == "type" { "kind" } else { &name }).to_owned())
            .filter(|name| !name.is_empty())
    }

    /// How much a row looks like a header: whether it names the cards, and how many columns it has.
    /// A title such as `Name:, Pond, Version:, 2` has cells that no header would.
    pub fn likeness(&self, row: &Row) -> (bool, usize) {
        let names_cards =
            |cell: &Cell| self.meaning(&cell.text).is_some_and(|name| name == "label" || name == "id");
        let is_odd = |cell: &Cell| cell.text.ends_with(':') || cell.text.parse::<i64>().is_ok();
        let filled = row.cells.iter().filter(|cell| !cell.text.is_empty()).count();
        (
            row.cells.iter().any(names_cards),
            filled.saturating_sub(2 * row.cells.iter().filter(|cell| is_odd(cell)).count()),
        )
    }

    pub fn columns(&self, header: &Row, body: &[Row], faults: &mut Vec<Diagnostic>) -> Vec<Column> {
        let mut columns = Vec::<Column>::new();
        for (index, cell) in header.cells.iter().enumerate() {
            let is_empty =
                body.iter().all(|row| row.cells.get(index).is_none_or(|cell| cell.text.is_empty()));
            let mut name = self.meaning(&cell.text);
            let twin = columns.iter().find(|other| name.is_some() && other.name == name);
            let fault = match (&name, twin) {
                (Some(name), Some(twin)) => Some(
                    cell.place
                        .error(format!("`{}` and `{}` both mean `{name}`", twin.header.text, cell.text)),
                ),
                (Some(name), None) if !is_key(name) => {
                    names::field_fault(name, "a param", names::CARD_PROPERTIES, &cell.place)
                }
                _ => None,
            };
            if fault.is_some() || is_empty && name.as_deref().is_some_and(is_key) {
                name = None;
            }
            let mend = format!(
                "under [columns] in game.toml, rename it with {0:?} = \"{1}\" or drop it with {0:?} = false",
                cell.text,
                if cell.text == "#" { "copies" } else { "new_name" }
            );
            let place = format!("row {}, column {}", header.number, column_letters(index));
            faults.extend(fault.filter(|_| !is_empty).map(|fault| fault.hint(mend).note(place.clone())));
            if cell.text.is_empty() && !is_empty {
                let fault = cell
                    .place
                    .warning(format!("column {} has no header, so it is ignored", column_letters(index)));
                faults.push(fault.hint("give it a header, or delete it").note(place));
            }
            columns.push(Column { name, header: cell.clone() });
        }
        faults
            .extend(self.missed_quantity(&columns).map(|fault| fault.note(format!("row {}", header.number))));
        faults.extend(missed_label(&columns).map(|fault| fault.note(format!("row {}", header.number))));
        columns
    }

    /// Lists name their quantities in many ways, and reading one as a param would quietly make one of each card.
    fn missed_quantity(&self, columns: &[Column]) -> Option<Diagnostic> {
        let is_quantity = |word: &str| ["copies", "qty", "quantity", "count"].contains(&word);
        let may_be = |name: &str| {
            names::lists(QUANTITIES, name)
                || name.split('_').any(is_quantity)
                || name.ends_with("of_cards")
                || name.ends_with("in_deck")
        };
        if columns.iter().any(|column| self.meaning(&column.header.text).is_some_and(|name| name == "copies"))
        {
            return None;
        }
        let (index, column) = columns
            .iter()
            .enumerate()
            .find(|(_, column)| column.name.as_deref().is_some_and(may_be) && !self.has(column))?;
        let (Cell { text, place }, name) = (&column.header, column.name.as_ref()?);
        let fault = place.warning(format!(
            "column {}, `{text}`, is read as a param, and each card has one copy",
            column_letters(index)
        ));
        Some(fault.hint(format!(
            "under [columns] in game.toml, say which it is: {text:?} = \"copies\" or {text:?} = \"{name}\""
        )))
    }
}

/// With only an `id`, that would quietly be the label too.
fn missed_label(columns: &[Column]) -> Option<Diagnostic> {
    let named =
        |fits: fn(&str) -> bool| columns.iter().position(|column| column.name.as_deref().is_some_and(fits));
    let index = named(|name| matches!(name, "card" | "title" | "card_name" | "card_title"))
        .filter(|_| named(|name| name == "label").is_none() && named(|name| name == "id").is_some())?;
    let Cell { text, place } = &columns[index].header;
    let fault = place.warning(format!(
        "column {}, `{text}`, is read as a param, and not as the label",
        column_letters(index)
    ));
    Some(fault.hint(format!("under [columns] in game.toml, write {text:?} = \"label\"")))
}
