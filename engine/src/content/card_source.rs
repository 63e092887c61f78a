//! Gathers every card type's tree, from its TOML or from a row of a sheet, and says which is in force.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::bundle::{Bundle, Role};
use super::definition::Definition;
use super::keys::game::DEFAULTS;
use super::node::{self, Data, Node, Reader};
use super::sheet::{Renames, Sheet};
use crate::base::diagnostic::{Diagnostic, Place};

pub struct CardSource {
    pub id: String,
    /// Its file's path in the bundle.
    pub path: String,
    pub root: Node,
    /// For a row, where each cell is in the file, and what a person calls it.
    pub cells: Vec<(Range<usize>, String)>,
    /// They count only if it is in force.
    pub faults: Vec<Diagnostic>,
}

/// The game's `[defaults]`.
#[derive(Default)]
pub struct Defaults(Option<Node>);

impl CardSource {
    pub fn new(id: String, path: &str, root: Node) -> Self {
        Self { id, path: path.to_owned(), root, cells: Vec::new(), faults: Vec::new() }
    }

    /// "row 5, column C (Cost)", if the place is in one of its cells.
    pub fn cell_at(&self, place: &Place) -> Option<&str> {
        let is_own = std::sync::Arc::ptr_eq(&place.source, &self.root.place.source);
        let cell = self.cells.iter().find(|(span, _)| is_own && span.contains(&place.span.start));
        cell.map(|(_, name)| name.as_str())
    }

    /// Adds the row and the column to a fault that lies in a cell.
    pub fn locate(&self, fault: Diagnostic) -> Diagnostic {
        match fault.0.place.as_ref().and_then(|place| self.cell_at(place)) {
            Some(cell) => fault.note(cell),
            None => fault,
        }
    }
}

impl Defaults {
    pub fn read(reader: &mut Reader, table: Option<&Node>) -> Self {
        table.inspect(|table| reader.allow_keys(table, DEFAULTS));
        Self(table.filter(|table| table.is_table()).cloned())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.as_ref().is_some_and(|table| table.get(key).is_some())
    }

    pub fn label(&self) -> Option<&str> {
        if let Data::Text(label) = &self.0.as_ref()?.get("label")?.data { Some(label) } else { None }
    }

    /// The default label with each placeholder filled.
    pub fn label_with(&self, field: impl Fn(&str) -> String) -> Option<String> {
        let pieces = self.label()?.split(['{', '}']).enumerate();
        Some(
            pieces
                .map(|(index, piece)| if index % 2 == 1 { field(piece) } else { piece.to_owned() })
                .collect(),
        )
    }

    /// `root` laid over the defaults. A look is merged key by key.
    pub fn under(&self, root: &Node) -> Node {
        let Some(mut merged) = self.0.clone() else { return root.clone() };
        merged.merge(root.clone());
        merged
    }
}

/// Every type that is in force, by id. It also gives `definition` the sheets' columns and lints.
pub fn gather(
    bundle: &Bundle,
    definition: &mut Definition,
    renames: &Renames,
    defaults: &Defaults,
    faults: &mut Vec<Diagnostic>,
) -> Vec<CardSource> {
    let mut sources = rows(bundle, definition, renames, defaults, faults);
    for part in bundle.parts(Role::Card) {
        if let Some((_, row)) = sources.remove(part.name).filter(|(rank, _)| *rank > part.rank) {
            let message =
                format!("this row is ignored, since {} defines `{}`", part.file.source.name, part.name);
            faults.push(row.locate(
                row.root.place.warning(message).hint("give the row another name, or write a TOML of that id"),
            ));
        }
        match node::parse(&part.file.source, faults) {
            Some(root) => {
                _ = sources.insert(
                    part.name.to_owned(),
                    (part.rank, CardSource::new(part.name.to_owned(), part.path, root)),
                )
            }
            None => definition.unreadable_types.push(part.name.to_owned()),
        }
    }
    sources.into_values().map(|(_, source)| source).collect()
}

type Ranked = BTreeMap<String, ((usize, usize), CardSource)>;

fn rows(
    bundle: &Bundle,
    definition: &mut Definition,
    renames: &Renames,
    defaults: &Defaults,
    faults: &mut Vec<Diagnostic>,
) -> Ranked {
    let mut parts = bundle.parts(Role::Sheet);
    parts.sort_by_key(|part| part.rank);
    let (mut sheets, earlier_faults) = (Vec::new(), faults.len());
    for part in &parts {
        match Sheet::read(&part.file.source, renames, defaults, faults) {
            Some(sheet) => sheets.push((part, sheet)),
            None => faults.push(no_header(bundle, &Place::new(&part.file.source, 0..0))),
        }
    }
    definition.has_unreadable_cards =
        !bundle.has_all_cards || faults[earlier_faults..].iter().any(|fault| !fault.is_warning());
    for (header, _, place) in &renames.0 {
        if bundle.has_all_cards
            && sheets.len() == parts.len()
            && !sheets.iter().any(|(_, sheet)| sheet.has_header(header))
        {
            faults.push(place.warning(format!("no sheet has a column `{header}`")));
        }
    }
    let mut fields: BTreeSet<String> =
        sheets.iter().flat_map(|(_, sheet)| sheet.params()).map(str::to_owned).collect();
    definition.columns = fields.iter().map(|name| definition.texts.intern(name)).collect();
    fields.extend(definition.field_names(&definition.card_values));
    let mut sources = Ranked::new();
    for (part, sheet) in &sheets {
        definition.lints.extend(sheet.lone_texts().into_iter().chain(sheet.bare_rows()));
        definition.lints.extend(sheet.missed_keys(renames, defaults));
        faults.extend(sheet.odd_rows());
        for source in sheet.card_sources(part.path, definition, defaults, &fields) {
            match sources.get(&source.id).filter(|(rank, _)| *rank == part.rank) {
                _ if source.id.is_empty() => {
                    faults.extend(source.faults.iter().map(|fault| source.locate(fault.clone())))
                }
                Some((_, twin)) => faults.push(repeated(&source, twin)),
                None => _ = sources.insert(source.id.clone(), (part.rank, source)),
            }
        }
    }
    sources
}

/// Beside cards in TOML, such a file may be somebody's notes.
fn no_header(bundle: &Bundle, place: &Place) -> Diagnostic {
    let fault =
        place.error("this sheet gives no cards: none of its first rows has a header `name`, `label` or `id`");
    let fault =
        fault.hint("add one, or name your own under [columns] in game.toml: \"Card Title\" = \"label\"");
    let fault = if place.source.name.ends_with(".xlsx") {
        fault.note("only a workbook's first visible sheet is read")
    } else {
        fault
    };
    if bundle.parts(Role::Card).is_empty() { fault } else { fault.into_warning() }
}

fn repeated(source: &CardSource, twin: &CardSource) -> Diagnostic {
    let place = &twin.root.place;
    let fault = source.root.place.error(format!("two rows have the id `{}`", source.id));
    let fault = fault.hint("for more of one card, keep one row and give it `copies`; for two cards, rename one or add an `id` column");
    source.locate(fault).note(format!(
        "the other is in {}, {}",
        place.source.name,
        twin.cell_at(place).unwrap_or_default()
    ))
}
