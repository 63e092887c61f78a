//! Gathers every card type's tree, from its TOML or from a row of a sheet, and says which is in force.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::{Bundle, File, Part, Role};
use super::definition::Definition;
use super::keys::game::DEFAULTS;
use super::layout::replaced_sheet;
use super::node::{self, Data, Node, Reader};
use super::sheet::{Renames, Sheet, tabs};
use super::template::NumberFormat;
use crate::base::diagnostic::{Diagnostic, Place};

pub struct CardSource {
    pub id: String,
    /// Its file's path in the bundle.
    pub path: String,
    pub root: Node,
    /// For a row, its cells.
    pub cells: Vec<SourceCell>,
    /// How those write their numbers, by the param or value.
    pub formats: BTreeMap<String, NumberFormat>,
    /// The label of a row that has an id and no other.
    pub label_from_id: Option<Node>,
    /// They count only if it is in force.
    pub faults: Vec<Diagnostic>,
}

pub struct SourceCell {
    pub place: Place,
    /// "row 5, column C (Cost)".
    pub name: String,
    /// That of its column.
    pub meaning: Option<String>,
}

impl SourceCell {
    fn holds(&self, place: &Place) -> bool {
        std::sync::Arc::ptr_eq(&place.source, &self.place.source)
            && self.place.span.contains(&place.span.start)
    }
}

/// The game's `[defaults]`.
#[derive(Default)]
pub struct Defaults(Option<Node>);

impl CardSource {
    pub fn new(id: String, path: &str, root: Node) -> Self {
        let (cells, formats, faults) = Default::default();
        Self { id, path: path.to_owned(), root, cells, formats, label_from_id: None, faults }
    }

    /// The name of the cell that the place is in, and of its tab.
    pub fn cell_at(&self, place: &Place) -> Option<String> {
        let cell = self.cells.iter().find(|cell| cell.holds(place))?;
        Some(place.source.cell.as_ref().map_or(cell.name.clone(), |tab| format!("{} of {tab}", cell.name)))
    }

    /// Adds the row and the column to a fault that lies in a cell.
    pub fn locate(&self, fault: Diagnostic) -> Diagnostic {
        match fault.0.place.as_ref().and_then(|place| self.cells.iter().find(|cell| cell.holds(place))) {
            Some(cell) => fault.note(&cell.name),
            None => fault,
        }
    }

    /// This row, with what an earlier one had in the columns that `sheet` lacks.
    fn over(self, earlier: Option<Self>, sheet: &Sheet) -> Self {
        let Some(mut merged) = earlier else { return self };
        for name in sheet.meanings() {
            for path in [name.to_owned(), format!("params.{name}"), format!("values.{name}")] {
                merged.root.remove(&path);
            }
            merged.formats.remove(name);
            for cell in merged.cells.extract_if(.., |cell| cell.meaning.as_deref() == Some(name)) {
                merged.faults.retain(|fault| !fault.0.place.as_ref().is_some_and(|place| cell.holds(place)));
            }
        }
        merged.root.merge(self.root);
        merged.cells.extend(self.cells);
        merged.formats.extend(self.formats);
        merged.faults.extend(self.faults);
        Self { path: self.path, label_from_id: self.label_from_id, ..merged }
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
    for (_, row) in sources.values_mut().filter(|(_, row)| row.root.get("label").is_none()) {
        row.label_from_id.take().into_iter().for_each(|label| row.root.insert("label", label));
    }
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
    let (mut sheets, earlier_faults, mut has_all_headers) = (Vec::new(), faults.len(), true);
    for part in &parts {
        let replaced = replaced_by(bundle, part).into_iter().flat_map(|file| tabs::split(&file.source));
        let replaced =
            Vec::from_iter(replaced.filter_map(|tab| Sheet::read(&tab, renames, defaults, &mut Vec::new())));
        let mut own = Vec::new();
        for tab in tabs::split(&part.file.source) {
            let known_faults = faults.len();
            let sheet = Sheet::read(&tab, renames, defaults, faults);
            has_all_headers &= sheet.is_some();
            if sheet.is_none() && faults.len() == known_faults {
                faults.push(no_header(bundle, &Place::new(&tab, 0..0)));
            }
            own.extend(sheet);
        }
        sheets.push((part, own, replaced));
    }
    definition.has_unreadable_cards =
        !bundle.has_all_cards || faults[earlier_faults..].iter().any(|fault| !fault.is_warning());
    let all = || sheets.iter().flat_map(|(_, own, replaced)| own.iter().chain(replaced));
    for (header, _, place) in &renames.0 {
        if bundle.has_all_cards && has_all_headers && !all().any(|sheet| sheet.has_header(header)) {
            faults.push(place.warning(format!("no sheet has a column `{header}`")));
        }
    }
    let mut fields: BTreeSet<String> = all().flat_map(Sheet::params).map(str::to_owned).collect();
    definition.columns = fields.iter().map(|name| definition.texts.intern(name)).collect();
    fields.extend(definition.field_names(&definition.card_values));

    let mut sources = Ranked::new();
    for (part, own, replaced) in &sheets {
        let mut hidden = BTreeMap::new();
        for sheet in replaced {
            for row in sheet.card_sources(part.path, definition, defaults, &fields) {
                let earlier = hidden.remove(&row.id);
                hidden.insert(row.id.clone(), row.over(earlier, sheet));
            }
        }
        for sheet in own {
            definition.lints.extend(sheet.lints.iter().cloned().chain(sheet.lone_texts()));
            faults
                .extend([sheet.odd_rows(), sheet.bare_rows(), sheet.missed_keys(renames, defaults)].concat());
            for row in sheet.card_sources(part.path, definition, defaults, &fields) {
                match sources.get(&row.id).filter(|(rank, _)| *rank == part.rank) {
                    _ if row.id.is_empty() => {
                        faults.extend(row.faults.iter().map(|fault| row.locate(fault.clone())))
                    }
                    Some((_, twin)) => faults.push(repeated(&row, twin)),
                    None => {
                        let earlier = sources
                            .remove(&row.id)
                            .map(|(_, earlier)| earlier)
                            .or_else(|| hidden.remove(&row.id));
                        sources.insert(row.id.clone(), (part.rank, row.over(earlier, sheet)));
                    }
                }
            }
        }
    }
    sources
}

/// The sheets of the same name that this one has taken the place of, the earliest first. They give no cards, but a
/// row takes from them the columns that its own sheet lacks.
fn replaced_by<'a>(bundle: &'a Bundle, part: &Part) -> Vec<&'a File> {
    let of_path = |path: &str| {
        let replaced =
            bundle.files.iter().filter(|(other, _)| replaced_sheet(other).as_deref() == Some(path));
        Vec::from_iter(replaced.map(|(_, file)| file))
    };
    let inherited =
        part.inherited.iter().flat_map(|&path| of_path(path).into_iter().chain(bundle.files.get(path)));
    inherited.chain(of_path(part.path)).collect()
}

/// Beside cards in TOML, such a file may be somebody's notes.
fn no_header(bundle: &Bundle, place: &Place) -> Diagnostic {
    let fault =
        place.error("this sheet gives no cards: none of its first rows has a header `name`, `label` or `id`");
    let fault =
        fault.hint("add one, or name your own under [columns] in game.toml: \"Card Title\" = \"label\"");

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
