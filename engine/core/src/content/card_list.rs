//! Gathers every card type, from its TOML or from a row of a sheet, and says which is in force.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::{Bundle, File, Part, Role};
use super::card_source::CardSource;
use super::defaults::Defaults;
use super::definition::Definition;
use super::layout::replaced_sheet;
use super::node;
use super::sheet::{Renames, Sheet, tabs};
use crate::base::diagnostic::{Diagnostic, Place};

/// Every type that is in force, by id. It also gives `definition` the sheets' columns and lints.
pub fn gather(
    bundle: &Bundle,
    definition: &mut Definition,
    renames: &Renames,
    defaults: &Defaults,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<CardSource> {
    let mut sources = rows(bundle, definition, renames, defaults, diagnostics);
    for (_, row) in sources.values_mut().filter(|(_, row)| row.root.get("label").is_none()) {
        row.label_from_id.take().into_iter().for_each(|label| row.root.insert("label", label));
    }
    for part in bundle.parts(Role::Card) {
        if let Some((_, row)) = sources.remove(part.name).filter(|(rank, _)| *rank > part.rank) {
            let message =
                format!("this row is ignored, since {} defines `{}`", part.file.source.name, part.name);
            diagnostics.push(row.locate(
                row.root.place.warning(message).hint("give the row another name, or write a TOML of that id"),
            ));
        }
        match node::parse(&part.file.source, diagnostics) {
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
    diagnostics: &mut Vec<Diagnostic>,
) -> Ranked {
    let mut parts = bundle.parts(Role::Sheet);
    parts.sort_by_key(|part| part.rank);
    let (mut sheets, earlier_diagnostics, mut has_all_headers) = (Vec::new(), diagnostics.len(), true);
    for part in &parts {
        let replaced = replaced_by(bundle, part).into_iter().flat_map(|file| tabs::split(&file.source));
        let replaced =
            Vec::from_iter(replaced.filter_map(|tab| Sheet::read(&tab, renames, defaults, &mut Vec::new())));
        let mut own = Vec::new();
        for tab in tabs::split(&part.file.source) {
            let known_diagnostics = diagnostics.len();
            let sheet = Sheet::read(&tab, renames, defaults, diagnostics);
            has_all_headers &= sheet.is_some();
            if sheet.is_none() && diagnostics.len() == known_diagnostics {
                diagnostics.push(no_header(bundle, &Place::new(&tab, 0..0)));
            }
            own.extend(sheet);
        }
        sheets.push((part, own, replaced));
    }
    definition.has_unreadable_cards = !bundle.has_all_cards
        || diagnostics[earlier_diagnostics..].iter().any(|diagnostic| !diagnostic.is_warning());
    let all = || sheets.iter().flat_map(|(_, own, replaced)| own.iter().chain(replaced));
    for (header, _, place) in &renames.0 {
        if bundle.has_all_cards && has_all_headers && !all().any(|sheet| sheet.has_header(header)) {
            diagnostics.push(place.warning(format!("no sheet has a column `{header}`")));
        }
    }
    let mut fields: BTreeSet<String> = all().flat_map(Sheet::params).map(str::to_owned).collect();
    definition.columns = fields.iter().map(|name| definition.strings.intern(name)).collect();
    fields.extend(definition.field_names(&definition.card_values));

    let mut sources = Ranked::new();
    for (part, own, replaced) in &sheets {
        let mut hidden = BTreeMap::new();
        for sheet in replaced {
            for row in sheet.card_sources(part.path, definition, defaults, &fields) {
                let earlier = hidden.remove(&row.id);
                hidden.insert(row.id.clone(), row.over(earlier, sheet.meanings()));
            }
        }
        for sheet in own {
            definition.lints.extend(sheet.lints.iter().cloned().chain(sheet.lone_texts()));
            diagnostics
                .extend([sheet.odd_rows(), sheet.bare_rows(), sheet.missed_keys(renames, defaults)].concat());
            for row in sheet.card_sources(part.path, definition, defaults, &fields) {
                match sources.get(&row.id).filter(|(rank, _)| *rank == part.rank) {
                    _ if row.id.is_empty() => diagnostics
                        .extend(row.diagnostics.iter().map(|diagnostic| row.locate(diagnostic.clone()))),
                    Some((_, twin)) => diagnostics.push(repeated(&row, twin)),
                    None => {
                        let earlier = sources
                            .remove(&row.id)
                            .map(|(_, earlier)| earlier)
                            .or_else(|| hidden.remove(&row.id));
                        sources.insert(row.id.clone(), (part.rank, row.over(earlier, sheet.meanings())));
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
    let diagnostic =
        place.error("this sheet gives no cards: none of its first rows has a header `name`, `label` or `id`");
    let diagnostic =
        diagnostic.hint("add one, or name your own under [columns] in game.toml: \"Card Title\" = \"label\"");

    if bundle.parts(Role::Card).is_empty() { diagnostic } else { diagnostic.into_warning() }
}

fn repeated(source: &CardSource, twin: &CardSource) -> Diagnostic {
    let place = &twin.root.place;
    let error = source.root.place.error(format!("two rows have the id `{}`", source.id));
    let error = error.hint("for more of one card, keep one row and give it `copies`; for two cards, rename one or add an `id` column");
    source.locate(error).note(format!(
        "the other is in {}, {}",
        place.source.name,
        twin.cell_at(place).unwrap_or_default()
    ))
}
