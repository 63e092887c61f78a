//! The arrays and maps that never change. Every machine's heap starts with them, so that using one copies nothing.

use crate::base::ids::{IdVec, Seat, TypeId};
use crate::base::value::{Run, Value};
use crate::content::definition::Definition;

pub struct ConstantPool {
    /// The seats twice over, the types, each type's tags, then the scripts' constants.
    pub items: Vec<Value>,
    /// What `types()` gives.
    pub types: Value,
    /// By card type.
    pub tags: IdVec<TypeId, Value>,
}

impl ConstantPool {
    pub fn new(definition: &Definition, seats: usize, without: &[String]) -> Self {
        let mut items: Vec<Value> = Seat::up_to(seats).chain(Seat::up_to(seats)).map(Value::Seat).collect();
        let mut list = |values: &mut dyn Iterator<Item = Value>| {
            let start = items.len();
            items.extend(values);
            Value::List(Run::new(start, items.len() - start))
        };
        let present = definition.types.iter().filter(|card_type| !without.contains(&card_type.id));
        let types = list(&mut present.map(|card_type| Value::Text(card_type.name)));
        let tags = definition
            .types
            .iter()
            .map(|card_type| list(&mut card_type.tags.iter().copied().map(Value::Text)));
        Self { tags: tags.collect(), types, items }
    }

    /// So many seats in turn order, from `first` on.
    #[inline]
    pub fn seats(&self, first: Seat, count: usize) -> Value {
        Value::List(Run::new(first.index(), count))
    }
}
