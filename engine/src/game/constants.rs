//! Operations whose result is the same all game long. They are answered at once, and never traced.

use crate::diagnostic::Diagnostic;
use crate::operation::{Op, Term};
use crate::rules::Ruleset;
use crate::value::{Text, Value, name};

impl Ruleset {
    /// `None` where the result depends on the state.
    pub(super) fn constant(&self, op: Op, args: &[Term]) -> Result<Option<Term>, Diagnostic> {
        use Term::Plain;
        let definition = &self.definition;
        let value = match (op, args) {
            (Op::Zone(kind), []) => Value::Zone(self.zone(kind, None)),
            (Op::Zone(kind), &[Plain(Value::Seat(seat))]) => Value::Zone(self.zone(kind, Some(seat))),
            (Op::Zone(kind), [other, ..]) => {
                let fault = Diagnostic::error(format!(
                    "`{}` needs a seat, but got {}",
                    definition.zones[kind].name,
                    kind_of(other)
                ));
                return Err(fault.hint(
                    "a card's seat is `card.owner`, which is `()` in a shared zone and once it is destroyed",
                ));
            }
            (Op::Game, _) => Value::Game,
            (Op::Seats, _) => {
                return Ok(Some(Term::List((0..self.seats).map(|seat| Plain(Value::Seat(seat))).collect())));
            }
            (Op::Types, _) => {
                let present = definition
                    .types
                    .iter()
                    .filter(|card_type| !self.settings.without.contains(&card_type.id));
                return Ok(Some(Term::List(
                    present.map(|card_type| Plain(Value::Text(card_type.name))).collect(),
                )));
            }
            (Op::Option, &[Plain(Value::Text(name))]) => {
                let name = definition.texts.get(name);
                let index = definition.options.iter().position(|option| option.name == *name);
                self.options[index.ok_or_else(|| definition.no_such_option(&name))?]
            }
            (Op::Same, [Plain(one), Plain(other)]) => (one == other).into(),
            (Op::Show, [Plain(Value::Game)]) => self.text(&definition.name),
            (Op::Show, [Term::Event(_)]) => self.text("an event"),
            (Op::Show, &[Plain(handle)]) => return self.fixed_property(handle, name::NAME),
            (Op::Get(name), &[Plain(handle)]) => return self.fixed_property(handle, name),
            (Op::Set(name) | Op::WriteBack(name), [Plain(handle), new]) => {
                match self.fixed_property(*handle, name)? {
                    Some(old) if old == *new && op == Op::WriteBack(name) => Value::None,
                    Some(_) => return Err(super::properties::read_only(&definition.texts.get(name))),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Plain(value)))
    }

    fn fixed_property(&self, handle: Value, property: Text) -> Result<Option<Term>, Diagnostic> {
        let after = |seat: usize, steps: usize| Value::Seat((seat + steps) % self.seats);
        Ok(Some(Term::Plain(match (handle, property) {
            (Value::Zone(zone), name::NAME) => self.text(&self.zone_kind(zone).name),
            (Value::Zone(zone), name::OWNER) => self.zones[zone].owner.map_or(Value::None, Value::Seat),
            (Value::Seat(seat), name::NAME) => self.text(self.seat_name(seat)),
            (Value::Seat(seat), name::INDEX) => Value::count(seat),
            (Value::Seat(seat), name::NEXT) => after(seat, 1),
            (Value::Seat(seat), name::PREVIOUS) => after(seat, self.seats - 1),
            (Value::Seat(seat), name::OPPONENT) if self.seats == 2 => after(seat, 1),
            (Value::Seat(_), name::OPPONENT) => {
                let fault = Diagnostic::error(format!(
                    "`opponent` needs a game of two, and this one seats {}",
                    self.seats
                ));
                return Err(fault.hint("use `.next` or `.others`"));
            }
            (Value::Seat(seat), name::OTHERS) => {
                return Ok(Some(Term::List(
                    (1..self.seats).map(|steps| Term::Plain(after(seat, steps))).collect(),
                )));
            }
            _ => return Ok(None),
        })))
    }
}

pub(super) fn kind_of(term: &Term) -> &'static str {
    match term {
        Term::Plain(value) => value.kind_name(),
        Term::Card(_) => "a card",
        Term::Event(_) => "an event",
        Term::Register(_) | Term::List(_) => "an array",
        Term::Map(_) => "a map",
    }
}
