//! The game's `[defaults]`, which fill in what a card type leaves out.

use super::keys::game::DEFAULTS;
use super::node::{Data, Node, Reader};

/// The game's `[defaults]`.
#[derive(Default)]
pub struct Defaults(Option<Node>);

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
