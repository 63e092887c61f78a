//! Finds the params, values and options whose names also mean something else.

use super::definition::Definition;
use super::keys::Key;
use super::node::{Data, Entry, Node};
use super::properties::is_built_in;
use crate::base::kind::Kind;

/// The entries of the table at this path, such as `values.seat`.
fn entries<'a>(root: &'a Node, path: &str) -> &'a [Entry] {
    match path.split('.').try_fold(root, Node::get) {
        Some(Node { data: Data::Table(entries), .. }) => entries,
        _ => &[],
    }
}

/// Notes each entry of the table that has the name of a built-in property of `holder`.
pub fn note_hidden(definition: &mut Definition, root: &Node, table: &str, holder: Kind) {
    let hiding = entries(root, table).iter().filter(|entry| is_built_in(holder, &entry.key));
    definition.hidden_properties.extend(hiding.map(|entry| (entry.key.clone(), entry.place.clone())));
}

/// Notes each entry of the table that would be one of `keys`, had it been typed above the table's header.
pub fn note_misplaced(definition: &mut Definition, root: &Node, table: &str, keys: &[Key]) {
    for Entry { key, place, node } in entries(root, table) {
        // One that is at the top too, or is shown on a card, is meant to be where it is.
        let is_shown = place.source.text.contains(&format!("{{{key}}}"));
        if keys.iter().any(|known| known.name == key && node.suits(known))
            && root.get(key).is_none()
            && !is_shown
        {
            let error = place.error(format!("`{key}` is under [{table}], where it has no effect"));
            let hint =
                format!("move this line above the first [header]; if it belongs under [{table}], rename it");
            definition.misplaced_keys.push((key.clone(), error.hint(hint)));
        }
    }
}
