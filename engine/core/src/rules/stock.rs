//! The types that filled and generated decks are made of.

use super::settings::Settings;
use crate::base::error::Error;
use crate::base::ids::TypeId;
use crate::base::rng::Rng;
use crate::base::wording::suggestion;
use crate::content::definition::Definition;

pub struct Stock {
    pub types: Vec<TypeId>,
    /// Each type, `at_least` times.
    pub guaranteed: Vec<TypeId>,
    running_weights: Vec<usize>,
}

impl Stock {
    pub(super) fn new(definition: &Definition, settings: &Settings) -> Result<Self, Error> {
        let mut named = settings.without.iter().chain(settings.only.iter().flatten());
        if let Some(id) = named.find(|id| definition.type_named(id).is_none()) {
            let hint = suggestion(id, definition.type_ids());
            return Err(Error::Request(format!("{} has no card type `{id}`; {hint}", definition.id)));
        }
        let mut stock = Self { types: Vec::new(), guaranteed: Vec::new(), running_weights: Vec::new() };
        for (index, card_type) in definition.types.iter_enumerated() {
            if !settings.without.contains(&card_type.id)
                && settings.only.as_ref().is_none_or(|only| only.contains(&card_type.id))
            {
                stock.types.push(index);
                let room = (crate::base::limits::CARDS + 1).saturating_sub(stock.guaranteed.len());
                stock.guaranteed.extend(std::iter::repeat_n(index, card_type.at_least.min(room)));
                stock.running_weights.push(stock.total_weight().saturating_add(card_type.weight));
            }
        }
        Ok(stock)
    }

    pub fn total_weight(&self) -> usize {
        self.running_weights.last().copied().unwrap_or(0)
    }

    /// A type by weight. The total weight must not be 0.
    #[inline]
    pub fn roll(&self, rng: &mut Rng) -> TypeId {
        let point = rng.below(self.total_weight());
        self.types[self.running_weights.partition_point(|&end| end <= point)]
    }
}
