//! Counts the cards that a seat knows, by where they are and by what they have in common.
//!
//! A card's *kinds* are its face, its type, its tags, and each param that is no mere number: a Queen of Hearts is of the
//! kinds "this card", "a card", "hearts" and "rank 12". A *group* is a zone, all that one seat owns, or the picks so
//! far. So "how many hearts do I hold?" and "how many Olives are on my table?" are each one lookup.

use cardwright_core::base::ids::{CardId, IdVec, Seat, TypeId, ZoneId};
use cardwright_core::base::value::{StringId, Value};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::Revealed;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::keys::{Face, Keys, join, read_params};

/// Further fields are not counted.
const MAX_FIELDS: usize = 32;
const KINDS_OF_A_CARD: usize = 8;

/// All about a card that follows from its type and params.
#[derive(Clone, Default)]
pub struct Profile {
    pub face: Face,
    /// Its face first.
    pub kinds: SmallVec<[u16; KINDS_OF_A_CARD]>,
}

/// A param that holds numbers, or a value.
#[derive(Clone, Copy)]
pub struct Field {
    pub slot: usize,
    pub name: StringId,
    /// Its place among the game's fields.
    pub number: usize,
}

/// One field over a zone's cards.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub sum: i64,
    pub most: i64,
}

pub struct Census {
    /// The key of each kind, and of each field.
    pub kinds: IndexSet<u64, rustc_hash::FxBuildHasher>,
    pub field_keys: Vec<u64>,
    pub fields: IdVec<TypeId, Vec<Field>>,
    /// For each type, the slots of the params that make a kind.
    kind_slots: IdVec<TypeId, Vec<usize>>,
    /// By the face's number. The first is for a card that has none.
    profiles: Vec<Option<Profile>>,
    /// By kind, then by group.
    counts: Vec<u8>,
    /// The groups and kinds whose count is not 0.
    pub counted: Vec<(u16, u16)>,
    /// By zone, then by field. The last zone is the picks.
    totals: Vec<Total>,
    zones: usize,
    groups: usize,
}

impl Census {
    pub fn new(rules: &Ruleset, keys: &mut Keys) -> Self {
        let (read, mut names) = (read_params(rules), IndexSet::new());
        let (mut fields, mut kind_slots) = (IdVec::new(), IdVec::new());
        for card_type in &rules.definition.types {
            let (mut own, mut kinds) = (Vec::new(), Vec::new());
            for (slot, &name) in card_type.slots.iter().enumerate().filter(|(_, name)| read.contains(name)) {
                let param = card_type.params.get(slot);
                let is_number = matches!(card_type.first_in(slot), Value::Int(_));
                if param.is_some_and(|param| {
                    !is_number || keys.rank_name == Some(name) || param.domain.size() > 1
                }) {
                    kinds.push(slot);
                }
                if (is_number || param.is_none()) && (names.contains(&name) || names.len() < MAX_FIELDS) {
                    own.push(Field { slot, name, number: names.insert_full(name).0 });
                }
            }
            fields.push(own);
            kind_slots.push(kinds);
        }
        let (zones, groups) = (rules.zones.len(), rules.zones.len() + rules.seats);
        Self {
            kinds: IndexSet::default(),
            field_keys: names.iter().map(|&name| keys.name(rules, name)).collect(),
            totals: vec![Total::default(); zones * names.len()],
            fields,
            kind_slots,
            profiles: vec![None],
            counts: Vec::new(),
            counted: Vec::new(),
            zones,
            groups,
        }
    }

    /// The picks so far take the place of the zone that destroyed cards go to.
    pub fn of_zone(zone: ZoneId) -> usize {
        zone.index()
    }

    pub fn of_seat(&self, seat: Seat) -> usize {
        self.zones + seat.index()
    }

    /// The zone or the seat that a group stands for.
    pub fn meaning(&self, group: usize) -> Result<ZoneId, Seat> {
        if group < self.zones { Ok(ZoneId::new(group)) } else { Err(Seat::new(group - self.zones)) }
    }

    pub fn clear(&mut self) {
        for (group, kind) in self.counted.drain(..) {
            self.counts[usize::from(kind) * self.groups + usize::from(group)] = 0;
        }
        self.totals.fill(Total::default());
    }

    /// The number of the card's profile, which lasts until the next call.
    #[inline(always)]
    pub fn look_up(&mut self, rules: &Ruleset, keys: &mut Keys, state: Revealed, card: CardId) -> usize {
        let number = state.face(rules, card).map_or(0, |face| usize::from(face) + 1);
        if number == 0 || self.profiles.get(number).is_none_or(Option::is_none) {
            self.add_profile(rules, keys, number, state.card_type(card), state.params(rules, card));
        }
        number
    }

    /// The same for a card that is no longer in the game.
    pub fn look_up_face(
        &mut self,
        rules: &Ruleset,
        keys: &mut Keys,
        card_type: TypeId,
        params: &[Value],
    ) -> usize {
        self.add_profile(rules, keys, 0, card_type, params);
        0
    }

    #[inline(never)]
    fn add_profile(
        &mut self,
        rules: &Ruleset,
        keys: &mut Keys,
        number: usize,
        type_id: TypeId,
        params: &[Value],
    ) {
        let (card_type, face) = (&rules.definition.types[type_id], keys.face_of(rules, type_id, params));
        let mut own = vec![face.key];
        own.extend((face.type_key != face.key && rules.definition.types.len() > 1).then_some(face.type_key));
        for &slot in &self.kind_slots[type_id] {
            let value = if let Value::Int(number) = params[slot] {
                number.clamp(-64, 64) as u64
            } else {
                keys.value(rules, params[slot])
            };
            own.push(join(keys.name(rules, card_type.slots[slot]), value));
        }
        own.extend(card_type.tags.iter().map(|&tag| tag_key(keys.name(rules, tag))));
        let kinds =
            own.into_iter().take(KINDS_OF_A_CARD).map(|key| self.kinds.insert_full(key).0 as u16).collect();
        self.counts.resize(self.kinds.len() * self.groups, 0);
        self.profiles.resize(self.profiles.len().max(number + 1), None);
        self.profiles[number] = Some(Profile { face, kinds });
    }

    #[inline(always)]
    pub fn profile(&self, number: usize) -> &Profile {
        self.profiles[number].as_ref().expect("`look_up` gave this number")
    }

    /// Counts a card under the first `kinds` of its kinds.
    #[inline(always)]
    pub fn count(&mut self, group: usize, profile: usize, kinds: usize) {
        for &kind in self.profiles[profile].iter().flat_map(|profile| profile.kinds.iter().take(kinds)) {
            let count = &mut self.counts[usize::from(kind) * self.groups + group];
            if *count == 0 {
                self.counted.push((group as u16, kind));
            }
            *count = count.saturating_add(1);
        }
    }

    #[inline(always)]
    pub fn count_of(&self, group: usize, kind: u16) -> u8 {
        self.counts[usize::from(kind) * self.groups + group]
    }

    #[inline(always)]
    pub fn add(&mut self, zone: ZoneId, field: usize, number: i64) {
        let total = &mut self.totals[zone.index() * self.field_keys.len() + field];
        *total = Total { sum: total.sum.saturating_add(number), most: total.most.max(number) };
    }

    #[inline(always)]
    pub fn total(&self, zone: ZoneId, field: usize) -> Total {
        self.totals[zone.index() * self.field_keys.len() + field]
    }
}

pub fn tag_key(tag: u64) -> u64 {
    join(5, tag)
}
