//! Compares a game with a scenario's `[expect]`.

use std::collections::BTreeSet;

use cardwright_core::base::ids::{CardId, Seat, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::base::wording::plural;
use cardwright_core::content::definition::Field;
use cardwright_core::content::keys::scenario::{EXPECTED, EXPECTED_CARD, EXPECTED_SEAT};
use cardwright_core::content::node::{Data, Entry, Node, Reader};
use cardwright_core::play::opening::selector::select_card;
use cardwright_core::play::opening::target::{Target, read_list, read_slots, read_value, targets};
use cardwright_core::play::session::{Session, Status};

/// A game that has stopped, to be compared with what was expected.
pub struct Position<'a, 'r> {
    pub session: &'a Session,
    pub reader: &'a mut Reader<'r>,
}

impl Position<'_, '_> {
    pub fn check(&mut self, expect: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        for (target, entry) in targets(self.reader, rules, expect, [&EXPECTED, &EXPECTED_SEAT]) {
            match target {
                Target::Zone(zone) => self.check_zone(zone, &entry.node),
                Target::Value(index, field) => self.check_value(
                    &format!("`{}`", entry.key),
                    Some(field),
                    state.shared_value(index),
                    &entry.node,
                ),
                Target::Special(Some(seat)) if entry.key == "current" => {
                    self.check_current_of_seat(seat, &entry.node)
                }
                Target::Special(seat) => drop(self.check_special(seat, entry)),
            }
        }
    }

    fn compare(&mut self, what: &str, wanted: String, found: String, node: &Node) {
        if wanted != found {
            self.reader
                .diagnostics
                .push(node.place.error(format!("{what} is {found}")).hint(format!("expected {wanted}")));
        }
    }

    /// A param has no `field`.
    fn check_value(&mut self, what: &str, field: Option<Field>, found: Value, node: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let wanted = match (&node.data, found) {
            (Data::List(items), Value::Kept(list)) => {
                let words = |item| match item {
                    Value::Card(card) => state.omniscient().plain_label(rules, card),
                    other => state.omniscient().in_words(rules, other),
                };
                let Some(wanted) = read_list(self.reader, rules, items, state) else { return };
                let wanted = Vec::from_iter(wanted.into_iter().map(words));
                let found = Vec::from_iter(state.list(list).iter().copied().map(words));
                return self.compare(what, format!("{wanted:?}"), format!("{found:?}"), node);
            }
            _ if !field.is_some_and(|field| field.names_a_card(rules, node)) => {
                read_value(self.reader, rules, node, field.map_or(Value::None, |field| field.sample))
            }
            (Data::Table(_), _) => select_card(self.reader, rules, node, state).map(Value::Card),
            _ => self.reader.scalar(node),
        };
        let show = |value| match value {
            Value::None => "none".to_owned(),
            Value::Text(text) => format!("\"{}\"", rules.definition.strings.get(text)),
            Value::Card(card) => format!("\"{}\"", state.omniscient().plain_label(rules, card)),
            other => state.omniscient().in_words(rules, other),
        };
        match wanted {
            Some(wanted @ Value::Card(_)) if wanted != found && show(wanted) == show(found) => {
                self.compare(what, "this one".to_owned(), format!("another {}", show(found)), node)
            }
            Some(wanted) => self.compare(what, show(wanted), show(found), node),
            None => {}
        }
    }

    /// Each entry of a `current` table, against the value after its buffs and hooks.
    fn check_current(
        &mut self,
        whose: &str,
        target: Value,
        field: Option<Field>,
        stored: Value,
        entry: &Entry,
    ) {
        let name = self.session.rules.definition.strings.intern(&entry.key);
        let current = self.session.inspect(|machine| machine.current_or_stored(target, name, stored));
        // A list that a hook made has gone with the copy of the game that it was made in.
        let current = if matches!(current, Value::Kept(_)) { stored } else { current };
        self.check_value(&format!("the current `{}` of {whose}", entry.key), field, current, &entry.node);
    }

    fn check_current_of_seat(&mut self, seat: Seat, table: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let (fields, start) =
            (&rules.definition.seat_values, cardwright_core::state::State::values_start(rules, seat));
        let names = rules.definition.field_names(fields);
        self.reader.allow_only(table, &Vec::from_iter(names.iter().map(String::as_str)));
        for entry in self.reader.entries(Some(table).filter(|table| table.is_table())) {
            if let Some(index) = names.iter().position(|name| *name == entry.key) {
                let stored = state.shared_value(start + index);
                self.check_current(
                    rules.seat_name(seat),
                    Value::Seat(seat),
                    Some(fields[index]),
                    stored,
                    entry,
                );
            }
        }
    }

    fn check_special(&mut self, seat: Option<Seat>, entry: &Entry) -> Option<()> {
        let (session, node) = (self.session, &entry.node);
        let view = session.view(session.ask().map(|ask| ask.seat).unwrap_or_default());
        let (what, wanted, found) = match (entry.key.as_str(), seat) {
            (_, Some(seat)) => (
                format!("{}'s score", view.seats[seat.index()].name),
                self.reader.int(Some(node))?.to_string(),
                view.seats[seat.index()].score.to_string(),
            ),
            ("over", _) => (
                "`over`".to_owned(),
                self.reader.flag(Some(node))?.to_string(),
                matches!(session.status, Status::Over(_)).to_string(),
            ),
            ("pending", _) => {
                let wanted =
                    Vec::from_iter(self.reader.strings(Some(node))?.into_iter().map(|(label, _)| label));
                (
                    "`pending`".to_owned(),
                    format!("{wanted:?}"),
                    format!("{:?}", Vec::from_iter(view.pending.iter().map(|effect| &effect.label))),
                )
            }
            ("winners", _) => {
                let named =
                    self.reader.list(Some(node))?.iter().filter_map(|seat| {
                        self.reader.one_of(Some(seat), "seat", session.rules.seat_names())
                    });
                let wanted = session.rules.names_of(named.map(Seat::new).collect());
                (
                    "`winners`".to_owned(),
                    format!("{wanted:?}"),
                    view.winners.map_or("not decided, as the game is not over".to_owned(), |winners| {
                        format!("{winners:?}")
                    }),
                )
            }
            _ => {
                let labels =
                    self.reader.list(Some(node))?.iter().filter_map(|label| self.reader.scalar(label));
                let wanted: Vec<String> =
                    labels.map(|label| session.rules.definition.strings.show(label)).collect();
                let found: Vec<String> = view
                    .question
                    .iter()
                    .flat_map(|question| &question.options)
                    .map(ToString::to_string)
                    .collect();
                ("`offered`".to_owned(), format!("{wanted:?}"), format!("{found:?}"))
            }
        };
        self.compare(&what, wanted, found, node);
        Some(())
    }

    fn check_zone(&mut self, zone: ZoneId, node: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let (cards, path) = (state.zone(zone), rules.zone_path(zone));
        let (count, wanted): (i64, &[Node]) = match &node.data {
            Data::Int(count) => (*count, &[]),
            Data::List(wanted) => (wanted.len() as i64, wanted),
            _ => return self.reader.diagnostics.push(node.mismatch("a list of cards, or their number")),
        };
        if count != cards.len() as i64 {
            let labels: Vec<String> =
                cards.iter().take(20).map(|&card| state.omniscient().plain_label(rules, card)).collect();
            let error = node
                .place
                .error(format!("`{path}` holds {}", plural(cards.len(), "card")))
                .hint(format!("expected {count}"));
            return self.reader.diagnostics.push(if labels.is_empty() {
                error
            } else {
                error.note(format!("it holds {}", labels.join(", ")))
            });
        }
        for (index, (&card, wanted)) in cards.iter().zip(wanted).enumerate() {
            self.check_card(&format!("card {} of `{path}`", index + 1), card, wanted);
        }
    }

    fn check_card(&mut self, which: &str, card: CardId, wanted: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let (card_type, ids) = (state.omniscient().card_type(card), rules.definition.type_ids());
        if !wanted.is_table() {
            return self
                .reader
                .diagnostics
                .push(wanted.mismatch("a card, such as `{ type = \"...\" }` or `{ label = \"...\" }`"));
        }
        if let Some(node) = wanted.get("type") {
            let Some(wanted_type) = self.reader.one_of(Some(node), "card type", &ids) else { return };
            if wanted_type != card_type.index() {
                return self.compare(
                    &format!("the type of {which}"),
                    format!("`{}`", ids[wanted_type]),
                    format!("`{}`", ids[card_type.index()]),
                    node,
                );
            }
        }
        if let (Some(node), Some(label)) = (wanted.get("label"), self.reader.text(wanted.get("label"))) {
            let found = self.session.label(card);
            self.compare(
                &format!("the label of {which}"),
                format!("\"{label}\""),
                format!("\"{found}\""),
                node,
            );
        }
        let (declared, all) = (&rules.definition.types[card_type], state.omniscient());
        let field = |slot: usize| slot.checked_sub(declared.params.len()).map(|index| declared.values[index]);
        let (slots, [_, _, tags, current, count, face_down, silenced, home, controller]) =
            read_slots(self.reader, rules, card_type, wanted, EXPECTED_CARD);
        for (slot, entry) in slots {
            self.check_value(
                &format!("`{}` of {which}", entry.key),
                field(slot),
                all.slot(card, slot),
                &entry.node,
            );
        }
        for (slot, entry) in
            current.map(|table| read_slots(self.reader, rules, card_type, table, []).0).unwrap_or_default()
        {
            self.check_current(which, Value::Card(card), field(slot), all.slot(card, slot), entry);
        }
        if let Some((node, wanted)) = tags.zip(self.reader.strings(tags)) {
            let found = self.session.inspect(|machine| machine.tag_names(card));
            let wanted = BTreeSet::from_iter(wanted.into_iter().map(|(tag, _)| tag));
            self.compare(
                &format!("`tags` of {which}"),
                format!("{:?}", Vec::from_iter(wanted)),
                format!("{:?}", Vec::from_iter(BTreeSet::from_iter(found))),
                node,
            );
        }
        for (key, node, seat) in
            [("home", home, state.home(card)), ("controller", controller, state.controller(card))]
        {
            let Some((node, wanted)) = node.zip(self.reader.text(node)) else { continue };
            self.compare(
                &format!("`{key}` of {which}"),
                wanted.to_owned(),
                seat.map_or("none", |seat| rules.seat_name(seat)).to_owned(),
                node,
            );
        }
        let marks = [
            ("count", count, Value::count(state.pile_size(card))),
            ("face_down", face_down, state.is_face_down(card).into()),
            ("silenced", silenced, all.is_silenced(card).into()),
        ];
        for (key, node, found) in marks {
            node.inspect(|node| self.check_value(&format!("`{key}` of {which}"), None, found, node));
        }
    }
}
