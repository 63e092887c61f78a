//! The arrays and maps that never change. Every machine's heap starts with them, so that using one copies nothing.

use crate::base::ids::{IdVec, Seat, SeatSet, TypeId};
use crate::base::value::{Run, StringId, Value};
use crate::content::definition::Definition;

pub struct ConstantPool {
    /// The seats twice over, the lists below, then the scripts' constants.
    pub items: Vec<Value>,
    /// What `types()` gives.
    pub types: Value,
    /// By card type.
    pub tags: IdVec<TypeId, Value>,
    /// The same, less the keywords.
    pub silenced_tags: IdVec<TypeId, Value>,
    /// By seat, in turn order from that seat on.
    pub teammates: IdVec<Seat, Value>,
    pub opponents: IdVec<Seat, Value>,
}

impl ConstantPool {
    pub fn new(definition: &Definition, teams: &IdVec<Seat, SeatSet>, without: &[String]) -> Self {
        let seats = teams.len();
        let mut items: Vec<Value> = Seat::up_to(seats).chain(Seat::up_to(seats)).map(Value::Seat).collect();
        let mut list = |values: &mut dyn Iterator<Item = Value>| {
            let start = items.len();
            items.extend(values);
            Value::List(Run::new(start, items.len() - start))
        };
        let present = definition.types.iter().filter(|card_type| !without.contains(&card_type.id));
        let types = list(&mut present.map(|card_type| Value::Text(card_type.name)));
        let [tags, silenced_tags] = [&[][..], &definition.keywords].map(|lost| {
            let kept = |tag: &&StringId| !lost.contains(tag);
            definition
                .types
                .iter()
                .map(|card_type| list(&mut card_type.tags.iter().filter(kept).copied().map(Value::Text)))
                .collect()
        });
        let [teammates, opponents] = [true, false].map(|is_with| {
            let others = |seat: Seat| (1..seats).map(move |step| Seat::new((seat.index() + step) % seats));
            let chosen = |seat| others(seat).filter(move |&other| teams[seat].contains(other) == is_with);
            teams.keys().map(|seat| list(&mut chosen(seat).map(Value::Seat))).collect()
        });
        Self { tags, silenced_tags, teammates, opponents, types, items }
    }

    /// So many seats in turn order, from `first` on.
    #[inline]
    pub fn seats(&self, first: Seat, count: usize) -> Value {
        Value::List(Run::new(first.index(), count))
    }
}
