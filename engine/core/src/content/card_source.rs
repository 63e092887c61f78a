//! One card type as its TOML or its row of a sheet gives it, before it is checked.

use std::collections::BTreeMap;

use super::node::Node;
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
    pub diagnostics: Vec<Diagnostic>,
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

impl CardSource {
    pub fn new(id: String, path: &str, root: Node) -> Self {
        let (cells, formats, diagnostics) = Default::default();
        Self { id, path: path.to_owned(), root, cells, formats, label_from_id: None, diagnostics }
    }

    /// The name of the cell that the place is in, and of its tab.
    pub fn cell_at(&self, place: &Place) -> Option<String> {
        let cell = self.cells.iter().find(|cell| cell.holds(place))?;
        Some(place.source.cell.as_ref().map_or(cell.name.clone(), |tab| format!("{} of {tab}", cell.name)))
    }

    /// Adds the row and the column to an error that lies in a cell.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        match error.0.place.as_ref().and_then(|place| self.cells.iter().find(|cell| cell.holds(place))) {
            Some(cell) => error.note(&cell.name),
            None => error,
        }
    }

    /// This row, with what an earlier one had in the columns that are not among `columns`.
    pub fn over<'c>(self, earlier: Option<Self>, columns: impl Iterator<Item = &'c str>) -> Self {
        let Some(mut merged) = earlier else { return self };
        for name in columns {
            for path in [name.to_owned(), format!("params.{name}"), format!("values.{name}")] {
                merged.root.remove(&path);
            }
            merged.formats.remove(name);
            for cell in merged.cells.extract_if(.., |cell| cell.meaning.as_deref() == Some(name)) {
                merged
                    .diagnostics
                    .retain(|error| !error.0.place.as_ref().is_some_and(|place| cell.holds(place)));
            }
        }
        merged.root.merge(self.root);
        merged.cells.extend(self.cells);
        merged.formats.extend(self.formats);
        merged.diagnostics.extend(self.diagnostics);
        Self { path: self.path, label_from_id: self.label_from_id, ..merged }
    }
}
