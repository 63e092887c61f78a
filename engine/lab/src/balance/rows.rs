//! The rows of a report: each type, and under it each value of its params.

use cardwright_core::base::ids::{IdVec, TypeId};
use cardwright_core::base::value::Value;
use cardwright_core::content::definition::{CardType, Domain};
use cardwright_core::observe::view::{Item, plain_item};
use cardwright_core::rules::Ruleset;
use serde::{Deserialize, Serialize};

use super::lineup::{Lineup, Role};

/// A wider range of a param is reported in this many bands.
const MAX_BANDS: u64 = 20;

/// It holds no `Text`, since each thread numbers those for itself.
pub struct Rows {
    /// Each type's own row, and its bands, which have the rows after that.
    types: IdVec<TypeId, (usize, Vec<Band>)>,
    pub count: usize,
}

/// Some of a param's values.
struct Band {
    slot: usize,
    /// The places in the param's domain of the first and the last.
    places: [u64; 2],
    /// The chance that a roll falls in it.
    share: f64,
}

/// What a report needs to know of a type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub id: String,
    pub role: Role,
    /// Its place among the types, and its row.
    pub places: [usize; 2],
    /// Each band's param and name.
    pub bands: Vec<(String, Item)>,
    /// What a sweep might vary: a param or a value, with the values that it has.
    pub levers: Vec<(String, Vec<Item>)>,
}

impl Rows {
    pub fn new(rules: &Ruleset) -> Self {
        let mut rows = Self { types: IdVec::new(), count: 0 };
        for card_type in &rules.definition.types {
            let params = card_type.params.iter().enumerate();
            let bands: Vec<Band> = params.flat_map(|(slot, param)| bands(slot, &param.domain)).collect();
            let row = rows.count;
            rows.count += 1 + bands.len();
            rows.types.push((row, bands));
        }
        rows
    }

    pub fn types(&self) -> usize {
        self.types.len()
    }

    /// The type's row and those of its bands, each with the share of its cards that it is for.
    pub fn of_type(&self, card_type: TypeId) -> impl Iterator<Item = (usize, f64)> {
        let (row, bands) = &self.types[card_type];
        (*row..).zip([1.0].into_iter().chain(bands.iter().map(|band| band.share)))
    }

    pub fn own(&self, card_type: TypeId) -> usize {
        self.types[card_type].0
    }

    /// The rows that a card counts in.
    pub fn of_card(&self, rules: &Ruleset, card_type: TypeId, params: &[Value]) -> Vec<usize> {
        let (row, bands) = &self.types[card_type];
        let has_it = |band: &Band| {
            let domain = &rules.definition.types[card_type].params[band.slot].domain;
            match (band.places.map(|place| domain.nth(place)), params.get(band.slot)) {
                ([Value::Int(low), Value::Int(high)], Some(Value::Int(number))) => {
                    (low..=high).contains(number)
                }
                ([only, _], value) => value == Some(&only),
            }
        };
        let own = (row + 1..).zip(bands).filter(|(_, band)| has_it(band));
        [*row].into_iter().chain(own.map(|(row, _)| row)).collect()
    }

    pub fn headings(&self, rules: &Ruleset, lineup: &Lineup, focus: Focus) -> Vec<Heading> {
        let heading = |(id, card_type): (TypeId, &CardType)| {
            let band = |band: &Band| {
                let param = &card_type.params[band.slot];
                let name = match band.places.map(|place| plain_item(rules, param.domain.nth(place))) {
                    [first, last] if first == last => first,
                    [first, last] => Item::Text(format!("{first} to {last}")),
                };
                (rules.definition.strings.string(param.name), name)
            };
            Heading {
                id: card_type.id.clone(),
                role: lineup.roles[id],
                places: [id.index(), self.own(id)],
                bands: self.types[id].1.iter().map(band).collect(),
                levers: levers(rules, card_type),
            }
        };
        let is_wanted = |(id, _): &(TypeId, &CardType)| focus.covers(*id);
        rules.definition.types.iter_enumerated().filter(is_wanted).map(heading).collect()
    }
}

fn bands(slot: usize, domain: &Domain) -> Vec<Band> {
    let band = |first: u64, last: u64, size: u64| Band {
        slot,
        places: [first, last],
        share: size as f64 / domain.size() as f64,
    };
    let bands: Vec<Band> = match domain {
        Domain::List(values) => {
            let mut counts = indexmap::IndexMap::<Value, (u64, u64)>::new();
            (0..).zip(values).for_each(|(place, &value)| counts.entry(value).or_insert((place, 0)).1 += 1);
            counts.into_values().map(|(place, count)| band(place, place, count)).collect()
        }
        Domain::Range(..) => {
            let width = domain.size().div_ceil(MAX_BANDS);
            let firsts = (0..domain.size().div_ceil(width)).map(|number| number * width);
            let ends = firsts.map(|first| (first, first.saturating_add(width).min(domain.size()) - 1));
            ends.map(|(first, last)| band(first, last, last - first + 1)).collect()
        }
    };
    if bands.len() > 1 { bands } else { Vec::new() }
}

/// Params with several values give at most seven of those, evenly spread.
fn levers(rules: &Ruleset, card_type: &CardType) -> Vec<(String, Vec<Item>)> {
    let lever = |(slot, &name)| {
        let mut values = vec![card_type.first_in(slot)];
        if let Some(domain) = card_type.params.get(slot).map(|param| &param.domain) {
            values =
                (0..7).map(|step| domain.nth((u128::from(domain.size() - 1) * step / 6) as u64)).collect();
            values.dedup();
        }
        // A value that starts at nothing is the game's bookkeeping, and one text alone has no others to try.
        let is_lever = match values[..] {
            [Value::Int(start)] => start != 0 || slot < card_type.params.len(),
            [_] => false,
            _ => true,
        };
        let items = values.into_iter().map(|value| plain_item(rules, value));
        is_lever.then(|| (rules.definition.strings.string(name), items.collect()))
    };
    card_type.slots.iter().enumerate().filter_map(lever).collect()
}

/// Which cards are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    All,
    One(TypeId),
    /// Only the seats are of interest.
    None,
}

impl Focus {
    pub(super) fn covers(self, card_type: TypeId) -> bool {
        self == Self::All || self == Self::One(card_type)
    }
}
