//! A game that is ready to play: its definition, its scripts and the options of this run.

pub mod constants;
mod fixed;
pub mod memo;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

pub use fixed::read_only;

use crate::base::chance::Chance;
use crate::base::diagnostic::{Diagnostic, has_errors, tidy};
use crate::base::error::Error;
use crate::base::stack;
use crate::base::value::{Seat, Text, TypeId, Value, ZoneId, name};
use crate::base::wording::{plural, suggestion};
use crate::content;
use crate::content::bundle::Bundle;
use crate::content::definition::{Definition, Visibility, ZoneKind};
use crate::play::profile::Spent;
use crate::play::vm::GiveUp;
use crate::rules::constants::ConstantPool;
use crate::script::compile::code::Code;
use crate::script::operation::{Memory, Op};
use crate::script::{FunctionId, Program};

/// A set of seats, one bit each.
pub type Seats = u16;

/// What a run changes about a game without touching its files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Names and values, as typed.
    pub options: Vec<(String, String)>,
    /// Types that are left out of generated and filled decks.
    pub without: Vec<String>,
    /// If given, the only types in such decks.
    pub only: Option<Vec<String>>,
    /// By default, as many as the game's `players`.
    pub seats: Option<usize>,
    /// Compiles nothing, and remembers no predicate's verdict.
    pub is_interpreted: bool,
    /// Counts each function's work in `Ruleset::profile`.
    pub is_profiled: bool,
}

/// One zone on the table: a kind of zone, and for some kinds a seat.
pub struct Zone {
    pub kind: usize,
    pub name: Text,
    pub owner: Option<Seat>,
    pub viewers: Seats,
    pub keep_places: bool,
}

/// The rules' functions that drive a game.
pub struct Entries {
    pub setup: FunctionId,
    pub is_over: FunctionId,
    pub turn: FunctionId,
    pub score: Option<FunctionId>,
    pub winners: Option<FunctionId>,
}

/// The types that decks are made of.
pub struct Stock {
    pub types: Vec<TypeId>,
    /// Each type, `at_least` times.
    pub guaranteed: Vec<TypeId>,
    running_weights: Vec<usize>,
}

pub struct Ruleset {
    pub bundle: Bundle,
    pub settings: Settings,
    pub definition: Definition,
    pub program: Program,
    pub warnings: Vec<Diagnostic>,
    pub options: Vec<Value>,
    pub seats: usize,
    pub everyone: Seats,
    /// The game's zones, then `limbo`.
    pub zones: Vec<Zone>,
    /// Where destroyed cards go.
    pub limbo: ZoneId,
    pub entries: Entries,
    pub stock: Stock,
    /// Slots a card.
    pub stride: usize,
    pub hears_turns: bool,
    pub hears_plays: bool,
    pub hears_moves: bool,
    /// For each type, whether a card of it has been played or resolved.
    pub played: Vec<Cell<bool>>,
    pub seat_texts: Vec<Text>,
    pub types_by_id: FxHashMap<Text, TypeId>,
    /// The rules' functions of one parameter, by name.
    pub predicates: FxHashMap<Text, FunctionId>,
    pub constants: ConstantPool,
    /// Each function's code, or a note on why it has none. Empty if everything is interpreted.
    pub code: Vec<Result<Code, Diagnostic>>,
    /// For each function, why its code last left a call to the interpreter that then went well.
    pub gave_up: Vec<Cell<Option<GiveUp>>>,
    pub profile: RefCell<Vec<Spent>>,
    pub memo: memo::Memo,
    /// For each kind of zone, where its zones start; then where the last one's end.
    first_zone: Vec<ZoneId>,
    blanks: Vec<Value>,
}

impl Ruleset {
    pub fn load(bundle: Bundle, settings: Settings) -> Result<Self, Error> {
        let mut faults = bundle.faults.clone();
        let loaded = content::define(&bundle, &mut faults).map(|definition| {
            let program = Program::load(&bundle, &definition, &mut faults);
            (definition, program)
        });
        match loaded {
            Some((definition, program)) if !has_errors(&faults) => {
                tidy(&mut faults);
                Self::assemble(bundle, settings, definition, program, faults)
            }
            failed => {
                faults.extend(failed.into_iter().flat_map(|(_, program)| program.lints));
                tidy(&mut faults);
                Err(Error::Content(faults))
            }
        }
    }

    fn assemble(
        bundle: Bundle,
        settings: Settings,
        definition: Definition,
        program: Program,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let seats = seat_count(&definition, &settings)?;
        let everyone = Seats::MAX >> (Seats::BITS as usize - seats);
        let (mut zones, mut first_zone) = (Vec::new(), Vec::new());
        for (kind, zone) in definition.zones.iter().enumerate() {
            first_zone.push(zones.len());
            for seat in 0..if zone.per_seat { seats } else { 1 } {
                let viewers = match zone.visible {
                    Visibility::None => 0,
                    Visibility::Owner => 1 << seat,
                    Visibility::All => everyone,
                };
                zones.push(Zone {
                    kind,
                    name: definition.texts.intern(&zone.name),
                    owner: zone.per_seat.then_some(seat),
                    viewers,
                    keep_places: zone.keep_places,
                });
            }
        }
        first_zone.push(zones.len());
        zones.push(Zone { kind: usize::MAX, name: name::ZONE, owner: None, viewers: 0, keep_places: false });
        let stride = definition.types.iter().map(|card_type| card_type.slots.len()).max().unwrap_or(0);
        let blanks = definition.types.iter().flat_map(|card_type| {
            let params = card_type.params.iter().map(|param| param.domain.nth(0));
            params
                .chain(card_type.values.iter().map(|value| value.start))
                .chain(std::iter::repeat(Value::None))
                .take(stride)
        });
        let entry = |name: &str| program.hooks.rules.get(name).copied();
        let required =
            |name: &str| entry(name).ok_or_else(|| Diagnostic::error(format!("the rules have no `{name}`")));
        let hears = |event: Text| program.hooks.events.contains_key(&event);
        let predicates = program.hooks.rules.iter().filter(|&(_, &id)| program.functions[id].arity == 1);
        let mut rules = Self {
            options: option_values(&definition, &settings)?,
            stock: Stock::new(&definition, &settings)?,
            entries: Entries {
                setup: required("setup")?,
                is_over: required("is_over")?,
                turn: required("turn")?,
                score: entry("score"),
                winners: entry("winners"),
            },
            limbo: zones.len() - 1,
            hears_turns: hears(name::TURN),
            hears_plays: hears(name::PLAY),
            hears_moves: hears(name::MOVE),
            played: vec![Cell::new(false); definition.types.len()],
            seat_texts: definition.seats.iter().map(|seat| definition.texts.intern(seat)).collect(),
            types_by_id: definition.types.iter().map(|card_type| card_type.name).zip(0..).collect(),
            predicates: predicates.map(|(name, &id)| (definition.texts.intern(name), id)).collect(),
            constants: ConstantPool::new(&definition, seats, &settings.without),
            code: Vec::new(),
            gave_up: vec![Cell::new(None); program.functions.len()],
            profile: vec![Spent::default(); program.functions.len()].into(),
            memo: memo::Memo::new(&definition, !settings.is_interpreted),
            blanks: blanks.collect(),
            bundle,
            settings,
            definition,
            program,
            warnings,
            seats,
            everyone,
            zones,
            first_zone,
            stride,
        };
        if !rules.settings.is_interpreted {
            stack::with_room(|| rules.compile());
        }
        Ok(rules)
    }

    fn compile(&mut self) {
        let mut items = std::mem::take(&mut self.constants.items);
        let fold = |op: Op, args: &[Value]| self.fixed(op, args).ok().flatten();
        self.code = self.program.compile(Memory { texts: &self.definition.texts, heap: &mut items }, &fold);
        self.constants.items = items;
    }

    #[inline]
    pub fn code_of(&self, function: FunctionId) -> Option<&Code> {
        self.code.get(function)?.as_ref().ok()
    }

    pub fn zone(&self, kind: usize, seat: Option<Seat>) -> ZoneId {
        self.first_zone[kind] + seat.unwrap_or(0)
    }

    #[inline]
    pub fn zones_of_kind(&self, kind: usize) -> std::ops::Range<ZoneId> {
        self.first_zone[kind]..self.first_zone[kind + 1]
    }

    pub fn zone_kind(&self, zone: ZoneId) -> &ZoneKind {
        &self.definition.zones[self.zones[zone].kind]
    }

    /// `deck`, or `player.hand`.
    pub fn zone_path(&self, zone: ZoneId) -> String {
        let name = &self.zone_kind(zone).name;
        self.zones[zone].owner.map_or_else(|| name.clone(), |seat| format!("{}.{name}", self.seat_name(seat)))
    }

    pub fn seat_name(&self, seat: Seat) -> &str {
        &self.definition.seats[seat]
    }

    pub fn seat_names(&self) -> &[String] {
        &self.definition.seats[..self.seats]
    }

    pub fn names_of(&self, seats: Seats) -> Vec<String> {
        (0..self.seats)
            .filter(|seat| seats >> seat & 1 == 1)
            .map(|seat| self.seat_name(seat).to_owned())
            .collect()
    }

    /// The slots of a new card, before its params are set.
    #[inline]
    pub fn blank(&self, card_type: TypeId) -> &[Value] {
        &self.blanks[card_type * self.stride..][..self.stride]
    }

    #[inline]
    pub fn is_active(&self, card_type: TypeId, zone: ZoneId) -> bool {
        self.definition.types[card_type].active_in.get(self.zones[zone].kind) == Some(&true)
    }

    pub fn text(&self, text: &str) -> Value {
        Value::Text(self.definition.texts.intern(text))
    }
}

fn seat_count(definition: &Definition, settings: &Settings) -> Result<usize, Error> {
    let (least, most) = (definition.min_seats, definition.seats.len());
    let seats = settings.seats.unwrap_or(definition.players.len());
    if (least..=most).contains(&seats) {
        return Ok(seats);
    }
    let allowed = if least == most { plural(most, "player") } else { format!("{least} to {most} players") };
    Err(Error::Request(format!("{} takes {allowed}, not {seats}", definition.id)))
}

fn option_values(definition: &Definition, settings: &Settings) -> Result<Vec<Value>, Error> {
    let mut values: Vec<Value> = definition.options.iter().map(|option| option.default).collect();
    for (name, typed) in &settings.options {
        let known = definition.option_names();
        let Some(index) = known.iter().position(|option| option == name) else {
            return Err(Error::Request(format!(
                "{} has no option `{name}`; {}",
                definition.id,
                suggestion(name, known)
            )));
        };
        values[index] = definition.options[index].parse(typed, &definition.texts).map_err(Error::Request)?;
    }
    Ok(values)
}

impl Stock {
    fn new(definition: &Definition, settings: &Settings) -> Result<Self, Error> {
        let mut named = settings.without.iter().chain(settings.only.iter().flatten());
        if let Some(id) = named.find(|id| definition.type_named(id).is_none()) {
            let hint = suggestion(id, definition.type_ids());
            return Err(Error::Request(format!("{} has no card type `{id}`; {hint}", definition.id)));
        }
        let mut stock = Self { types: Vec::new(), guaranteed: Vec::new(), running_weights: Vec::new() };
        for (index, card_type) in definition.types.iter().enumerate() {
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
    pub fn roll(&self, chance: &mut Chance) -> TypeId {
        let point = chance.below(self.total_weight());
        self.types[self.running_weights.partition_point(|&end| end <= point)]
    }
}
