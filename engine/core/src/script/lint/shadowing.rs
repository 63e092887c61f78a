//! Content may take the name of any built-in, and then hides it. `check` says so once for each name.

use std::collections::BTreeMap;

use crate::base::diagnostic::Diagnostic;
use crate::content::definition::Definition;
use crate::script::names::Names;
use crate::script::parse::Script;

pub fn find(names: &Names, scripts: &[Script], definition: &Definition) -> Vec<Diagnostic> {
    let zones =
        definition.zones.iter().map(|zone| (zone.name.clone(), zone.per_seat.into(), zone.place.clone()));
    let helpers =
        scripts.iter().flat_map(Script::declared).map(|own| (own.name, own.params.len(), own.place));
    let mut hidden = BTreeMap::new();
    for (name, _, place) in zones.chain(helpers).filter(|(name, arity, _)| names.is_built_in(name, *arity)) {
        hidden.entry(format!("function `{name}`")).or_insert(place);
    }
    for (name, place) in &definition.hidden_properties {
        hidden.entry(format!("property `.{name}`")).or_insert(place.clone());
    }
    let hint = "your own is used in its place; rename it if you need both";
    Vec::from_iter(
        hidden
            .iter()
            .map(|(what, place)| place.warning(format!("this hides the built-in {what}")).hint(hint)),
    )
}
