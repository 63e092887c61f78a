//! Operations whose result is the same all game long. They cost nothing, and the compiler works them out at load.

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{Text, Value, name};
use crate::rules::Ruleset;
use crate::script::operation::Op;

impl Ruleset {
    /// `None` where the result depends on the state.
    #[inline(always)]
    pub fn fixed(&self, op: Op, args: &[Value]) -> Result<Option<Value>, Diagnostic> {
        match (op, args) {
            (Op::Zone(_) | Op::Game | Op::Seats | Op::Types | Op::Option | Op::Show, _)
            | (Op::Get(_) | Op::Set(_), [Value::Seat(_) | Value::Zone(_), ..]) => self.work_out(op, args),
            _ => Ok(None),
        }
    }

    fn work_out(&self, op: Op, args: &[Value]) -> Result<Option<Value>, Diagnostic> {
        Ok(Some(match (op, args) {
            (Op::Zone(kind), []) => Value::Zone(self.zone(kind, None)),
            (Op::Zone(kind), &[Value::Seat(seat)]) => Value::Zone(self.zone(kind, Some(seat))),
            (Op::Zone(kind), &[other, ..]) => return Err(self.not_a_seat(kind, other)),
            (Op::Game, _) => Value::Game,
            (Op::Seats, _) => self.constants.seats(0, self.seats),
            (Op::Types, _) => self.constants.types,
            (Op::Option, &[Value::Text(name)]) => self.option(name)?,
            (Op::Show, [Value::Game]) => self.text(&self.definition.name),
            (Op::Show, [Value::Event(_)]) => self.text("an event"),
            (Op::Show, &[handle]) => return self.fixed_property(handle, name::NAME),
            (Op::Get(name), &[handle]) => return self.fixed_property(handle, name),
            (Op::Set(name), &[handle, _]) if self.fixed_property(handle, name)?.is_some() => {
                return Err(read_only(&self.definition.texts.get(name)));
            }
            _ => return Ok(None),
        }))
    }

    fn option(&self, name: Text) -> Result<Value, Diagnostic> {
        let (definition, name) = (&self.definition, self.definition.texts.get(name));
        let index = definition.options.iter().position(|option| option.name == *name);
        Ok(self.options[index.ok_or_else(|| definition.no_such_option(&name))?])
    }

    #[inline]
    pub fn fixed_property(&self, handle: Value, property: Text) -> Result<Option<Value>, Diagnostic> {
        let next = |seat: usize| Value::Seat(if seat + 1 == self.seats { 0 } else { seat + 1 });
        Ok(Some(match (handle, property) {
            (Value::Zone(zone), name::NAME) => Value::Text(self.zones[zone].name),
            (Value::Zone(zone), name::OWNER) => self.zones[zone].owner.map_or(Value::None, Value::Seat),
            (Value::Seat(seat), name::NAME) => Value::Text(self.seat_texts[seat]),
            (Value::Seat(seat), name::INDEX) => Value::count(seat),
            (Value::Seat(seat), name::NEXT) => next(seat),
            (Value::Seat(seat), name::PREVIOUS) => Value::Seat(seat.checked_sub(1).unwrap_or(self.seats - 1)),
            (Value::Seat(seat), name::OPPONENT) if self.seats == 2 => next(seat),
            (Value::Seat(_), name::OPPONENT) => return Err(self.no_opponent()),
            (Value::Seat(seat), name::OTHERS) => self.constants.seats(seat + 1, self.seats - 1),
            _ => return Ok(None),
        }))
    }

    #[cold]
    fn not_a_seat(&self, kind: usize, given: Value) -> Diagnostic {
        let zone = &self.definition.zones[kind].name;
        Diagnostic::error(format!("`{zone}` needs a seat, but got {}", given.kind_name()))
            .hint("a card's seat is `card.owner`, which is `()` in a shared zone and once it is destroyed")
    }

    #[cold]
    fn no_opponent(&self) -> Diagnostic {
        Diagnostic::error(format!("`opponent` needs a game of two, and this one seats {}", self.seats))
            .hint("use `.next` or `.others`")
    }
}

pub fn read_only(property: &str) -> Diagnostic {
    let fault = Diagnostic::error(format!("`{property}` cannot be changed"));
    match property {
        "zone" | "owner" => fault.hint("use `move(card, zone)`"),
        "type" | "params" => fault.hint("use `transform(card, type, params)`"),
        "seat" => fault.hint("use `set_next_seat(seat)`"),
        _ => fault,
    }
}
