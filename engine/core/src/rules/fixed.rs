//! Operations whose result is the same all game long. They cost nothing, and the compiler works them out at load.

use super::ruleset::Ruleset;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, ZoneKindId};
use crate::base::value::{StringId, Value, name};
use crate::script::arguments::Args;
use crate::script::functions::script_functions;
use crate::script::operation::{Op, Outcome};

macro_rules! dispatch {
    (fixed { $(#[$about:meta] $op:ident $name:literal $(($($param:ident),*))+ -> $returns:literal => $method:ident;)* } $($other_sections:tt)*) => {
        /// `None` where the result depends on the state.
        #[inline(always)]
        pub fn fixed(&self, op: Op, args: &Args) -> Outcome<Option<Value>> {
            match (op, args.values[0]) {
                $((Op::$op, _) => self.$method(args).map(Some),)*
                (Op::Zone(kind), _) => self.zone_called(kind, args).map(Some),
                (Op::Show, handle) => self.fixed_text(handle),
                (Op::Get(name), handle @ (Value::Seat(_) | Value::Zone(_))) => Ok(self.fixed_property(handle, name)?),
                (Op::Set(name), handle @ (Value::Seat(_) | Value::Zone(_)))
                    if self.fixed_property(handle, name)?.is_some() =>
                {
                    Err(read_only(&self.definition.strings.get(name)).into())
                }
                _ => Ok(None),
            }
        }
    };
}

impl Ruleset {
    script_functions!(dispatch);

    fn all_seats(&self, _: &Args) -> Outcome {
        Ok(self.constants.seats(Seat::new(0), self.seats))
    }

    fn game(&self, _: &Args) -> Outcome {
        Ok(Value::Game)
    }

    fn types(&self, _: &Args) -> Outcome {
        Ok(self.constants.types)
    }

    fn teammates(&self, args: &Args) -> Outcome {
        Ok(self.constants.teammates[args.seat(0)?])
    }

    fn opponents(&self, args: &Args) -> Outcome {
        Ok(self.constants.opponents[args.seat(0)?])
    }

    pub fn option(&self, args: &Args) -> Outcome {
        let (definition, name) = (&self.definition, self.definition.strings.get(args.text(0)?));
        let index = definition.options.iter().position(|option| option.name == *name);
        Ok(self.options[index.ok_or_else(|| definition.no_such_option(&name))?])
    }

    fn zone_called(&self, kind: ZoneKindId, args: &Args) -> Outcome {
        match args.values[..args.len] {
            [] => Ok(Value::Zone(self.zone(kind, None))),
            [Value::Seat(seat)] => Ok(Value::Zone(self.zone(kind, Some(seat)))),
            [other, ..] => Err(self.not_a_seat(kind, other).into()),
        }
    }

    /// How a handle prints, unless it is a card.
    fn fixed_text(&self, handle: Value) -> Outcome<Option<Value>> {
        Ok(match handle {
            Value::Game => Some(self.text(&self.definition.name)),
            Value::Event(_) => Some(self.text("an event")),
            Value::Seat(seat) => Some(Value::Text(self.seat_strings[seat])),
            _ => self.fixed_property(handle, name::NAME)?,
        })
    }

    #[inline]
    pub fn fixed_property(&self, handle: Value, property: StringId) -> Result<Option<Value>, Diagnostic> {
        let next = |seat| Value::Seat(self.seat_after(seat));
        let is_hidden = || self.definition.seat_values.iter().any(|field| field.name == property);
        Ok(Some(match (handle, property) {
            (Value::Seat(_), _) if self.hides_properties && is_hidden() => return Ok(None),
            (Value::Zone(zone), name::NAME) => Value::Text(self.zones[zone].name),
            (Value::Zone(zone), name::OWNER) => self.zones[zone].owner.map_or(Value::None, Value::Seat),
            (Value::Seat(seat), name::NAME) => Value::Text(self.seat_strings[seat]),
            (Value::Seat(seat), name::INDEX) => Value::count(seat.index()),
            (Value::Seat(seat), name::NEXT) => next(seat),
            (Value::Seat(seat), name::PREVIOUS) => {
                Value::Seat(Seat::new(seat.index().checked_sub(1).unwrap_or(self.seats - 1)))
            }
            (Value::Seat(seat), name::OPPONENT) if self.seats == 2 => next(seat),
            (Value::Seat(_), name::OPPONENT) => return Err(self.no_opponent()),
            (Value::Seat(seat), name::OTHERS) => {
                self.constants.seats(Seat::new(seat.index() + 1), self.seats - 1)
            }
            _ => return Ok(None),
        }))
    }

    #[cold]
    fn not_a_seat(&self, kind: ZoneKindId, given: Value) -> Diagnostic {
        let zone = &self.definition.zones[kind].name;
        Diagnostic::error(format!("`{zone}` needs a seat, but got {}", given.kind_name()))
            .hint("a card's seat is `card.owner`, which is `()` in a shared zone and once it is destroyed; there, use `card.controller`")
    }

    #[cold]
    fn no_opponent(&self) -> Diagnostic {
        Diagnostic::error(format!("`opponent` needs a game of two, and this one seats {}", self.seats))
            .hint("use `.next` or `.others`")
    }
}

pub fn read_only(property: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("`{property}` cannot be changed"));
    match property {
        "tags" => error.hint("use `grant(card, tag)` or `revoke(card, tag)`"),
        "zone" | "owner" | "controller" => error.hint("use `move(card, zone)`"),
        "type" | "params" => error.hint("use `transform(card, type, params)`"),
        "seat" => error.hint("use `set_next_seat(seat)`"),
        _ => error,
    }
}
