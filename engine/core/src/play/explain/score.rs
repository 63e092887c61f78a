//! A score as parts that add up to it.
//!
//! `score` is any script, so its parts are found by experiment. Say it is `sum(board, "power") + bonus`, and comes to 12.
//! Without the two Oxen it comes to 4, and with only them 8 more than with no card at all. The two agree, so the Oxen are
//! worth 8. Cards for which the two differ, such as those of a set, are worth something only together, and are one part.
//!
//! The hidden cards go first, and whatever they were worth is one part. A card should be worth what it shows, so it goes
//! before those that its figure depends on: one that counts other cards before those, and they before the auras that
//! change them. Values go last. What is left then, the rules give for nothing.

use indexmap::{IndexMap, IndexSet};

use super::{Explainer, UNSEEN, part, reason};
use crate::base::ids::{CardId, Seat, ZoneId};
use crate::base::value::{Stored, StringId, Value};
use crate::base::wording::{plural, series};
use crate::observe::reason::Reason;
use crate::play::ledger::{Ledger, Read};
use crate::play::machine::Machine;
use crate::state::State;

/// Each takes two runs of `score`, and a copy of the position. More are not told apart.
const MAX_TRIED: usize = 120;
/// Cards that count together are named up to so many, and then counted.
const MAX_NAMED: usize = 4;

enum Term {
    /// Like cards of one seat, with their label.
    Cards(String, Vec<CardId>),
    Value(Value, StringId),
}

impl Explainer<'_, '_> {
    pub fn score(&mut self, of: Seat) -> Reason {
        let (rules, reader) = (self.rules, self.ledger.reader);
        let total = self.real.unmetered(|machine| machine.score(of)).unwrap_or(0);
        self.redrawn.ledger = Some(Box::new(Ledger { reads: Some(Vec::new()), ..Ledger::default() }));
        self.try_score(of);
        let reads = IndexSet::<Read>::from_iter(
            self.redrawn.ledger.take().and_then(|ledger| ledger.reads).into_iter().flatten(),
        );
        let zones = IndexSet::<ZoneId>::from_iter(reads.iter().filter_map(|read| match *read {
            Read::Zone(zone) => Some(zone),
            Read::Stored(Value::Card(card), _) | Read::Current(Value::Card(card), _) => {
                Some(self.redrawn.cx.state.zone_of(card))
            }
            _ => None,
        }));
        let position = self.redrawn.cx.state.clone();
        self.redrawn.remove_secrets(reader);
        let seen = self.try_score(of);
        let mut shares = Vec::new();
        for terms in self.terms(&reads, &zones) {
            shares.extend(self.split(of, terms));
        }
        // The reasons for each figure need its card back.
        self.redrawn.cx.state = position;
        let mut parts = Vec::from_iter(
            shares.into_iter().filter_map(|(amount, terms)| self.describe(amount, &terms, &reads)),
        );
        parts.extend(
            seen.filter(|&seen| seen != total)
                .map(|seen| part(total.saturating_sub(seen), &self.hidden(&zones), None)),
        );
        let rest = parts.iter().filter_map(|part| part.amount).fold(total, i64::saturating_sub);
        parts.extend((rest != 0).then(|| part(rest, "by the rules", None)));
        // A score that is just one value is explained as that value is.
        if let [Reason { details, .. }] = &mut parts[..]
            && let [only] = &mut details[..]
            && only.details.iter().filter_map(|part| part.amount).fold(0, i64::saturating_add) == total
            && reads.iter().all(|read| {
                matches!(read, Read::Stored(Value::Seat(_), _) | Read::Current(Value::Seat(_), _))
            })
        {
            parts = std::mem::take(&mut only.details);
        }
        let label =
            Some(&*rules.definition.display.score).filter(|label| !label.is_empty()).unwrap_or("score");
        let text = format!("{}: {total}", self.names.of(&format!("{}.{label}", rules.seat_name(of))));
        reason(text, rules.entries.score.map(|score| &rules.program.functions[score].place), parts)
    }

    fn try_score(&mut self, of: Seat) -> Option<i64> {
        self.redrawn.unmetered(|machine| machine.score(of)).ok()
    }

    /// In the order in which they are taken away: the cards whose hooks change only their own share, the plain cards, the
    /// auras and the values.
    fn terms(&mut self, reads: &IndexSet<Read>, zones: &IndexSet<ZoneId>) -> [Vec<Term>; 4] {
        let (rules, mut groups) = (self.rules, [IndexMap::<_, Vec<CardId>>::new(), IndexMap::new()]);
        for zone in rules.zone_ids() {
            for card in self.redrawn.cx.state.zone(zone).to_vec() {
                let (card_type, hooks) =
                    (self.redrawn.cx.state.omniscient().card_type(card), &rules.program.hooks);
                let is_aura = hooks
                    .modifiers
                    .values()
                    .chain(hooks.bases.values())
                    .any(|own| own.of_type(card_type).is_some());
                let is_active = rules.definition.types[card_type].active_in[rules.zones[zone].kind];
                if zones.contains(&zone) || is_aura && is_active {
                    let key = (self.label_of(card), rules.zones[zone].owner);
                    groups[usize::from(is_aura && is_active)].entry(key).or_default().push(card);
                }
            }
        }
        let [plain, auras] = groups.map(|mut groups| {
            // The order of another's hand is no part of a view.
            groups.sort_by(|one, _, other, _| (one.1, &one.0).cmp(&(other.1, &other.0)));
            Vec::from_iter(groups.into_iter().map(|((label, _), cards)| Term::Cards(label, cards)))
        });
        let are_few = auras.len() <= MAX_TRIED;
        let (own, auras) =
            auras.into_iter().partition(|term| are_few && self.changes_only_itself(term, reads));
        let values = reads.iter().filter_map(|read| match *read {
            Read::Stored(target @ (Value::Seat(_) | Value::Game), name)
            | Read::Current(target @ (Value::Seat(_) | Value::Game), name) => Some((target, name)),
            _ => None,
        });
        let values =
            values.filter(|&(target, name)| self.redrawn.cx.is_known(self.ledger.reader, target, name));
        [
            own,
            plain,
            auras,
            IndexSet::<_>::from_iter(values)
                .into_iter()
                .map(|(target, name)| Term::Value(target, name))
                .collect(),
        ]
    }

    /// Whether the score reads a figure of these cards, and all the others that it reads are the same without them.
    fn changes_only_itself(&mut self, term: &Term, reads: &IndexSet<Read>) -> bool {
        let Term::Cards(_, cards) = term else { return false };
        let (own, others): (Vec<_>, Vec<_>) = reads
            .iter()
            .filter_map(
                |read| if let Read::Current(target, name) = *read { Some((target, name)) } else { None },
            )
            .partition(|(target, _)| matches!(target, Value::Card(card) if cards.contains(card)));
        if own.is_empty() {
            return false;
        }
        let figures = |machine: &mut Machine| {
            Vec::from_iter(others.iter().map(|&(target, name)| {
                let stored = machine.cx.stored_plain(target, name)?;
                Some(machine.current_or_stored(target, name, stored))
            }))
        };
        let (position, with) = (self.redrawn.cx.state.clone(), figures(self.redrawn));
        self.take_away(term);
        let without = figures(self.redrawn);
        self.redrawn.cx.state.copy_from(&position);
        with == without
    }

    fn take_away(&mut self, term: &Term) {
        let (rules, cx) = (self.rules, &mut self.redrawn.cx);
        match *term {
            Term::Cards(_, ref cards) => {
                cards.iter().for_each(|&card| cx.state.relocate(rules, card, rules.limbo, None))
            }
            Term::Value(target, name) => {
                let nothing = match cx.stored_plain(target, name) {
                    Some(Value::Int(_)) => Stored::new(Value::Int(0)),
                    Some(Value::True) => Stored::new(Value::False),
                    _ => None,
                };
                if let (Some(nothing), Ok((index, _))) = (nothing, cx.shared_value(target, name)) {
                    cx.state.set_shared_value(rules, index, nothing);
                }
            }
        }
    }

    fn score_without<'t>(
        &mut self,
        of: Seat,
        from: &State,
        terms: impl IntoIterator<Item = &'t Term>,
    ) -> Option<i64> {
        self.redrawn.cx.state.copy_from(from);
        terms.into_iter().for_each(|term| self.take_away(term));
        self.try_score(of)
    }

    /// What the terms are worth, each by itself where it can be told. It leaves the position without them.
    fn split(&mut self, of: Seat, terms: Vec<Term>) -> Vec<(i64, Vec<Term>)> {
        let full = self.redrawn.cx.state.clone();
        let (Some(all), Some(none)) = (self.try_score(of), self.score_without(of, &full, &terms)) else {
            // The script needs some of them, so they stay, and count among what is left.
            self.redrawn.cx.state.copy_from(&full);
            return Vec::new();
        };
        let worth = Vec::from_iter((0..terms.len()).map(|at| {
            let others = terms[..at].iter().chain(&terms[at + 1..]);
            let last = all.saturating_sub(
                (terms.len() <= MAX_TRIED).then(|| self.score_without(of, &full, [&terms[at]]))??,
            );
            (self.score_without(of, &full, others)?.saturating_sub(none) == last).then_some(last)
        }));
        self.score_without(of, &full, &terms);
        let rest = worth.iter().flatten().copied().fold(all.saturating_sub(none), i64::saturating_sub);
        let (mut shares, mut together) = (Vec::new(), Vec::new());
        for (term, worth) in terms.into_iter().zip(worth) {
            match worth {
                Some(worth) => shares.push((worth, vec![term])),
                None => together.push(term),
            }
        }
        shares.sort_by_key(|(worth, _)| std::cmp::Reverse(*worth));
        shares.extend((!together.is_empty()).then_some((rest, together)));
        shares
    }

    fn describe(&mut self, amount: i64, terms: &[Term], reads: &IndexSet<Read>) -> Option<Reason> {
        let rules = self.rules;
        let is_its = |target: Value, name| {
            terms.iter().any(|term| match term {
                Term::Cards(_, cards) => matches!(target, Value::Card(card) if cards.contains(&card)),
                Term::Value(own, own_name) => (*own, *own_name) == (target, name),
            })
        };
        let own = reads.iter().filter(|read| matches!(**read, Read::Stored(target, name) | Read::Current(target, name) if is_its(target, name)));
        let mut details = Vec::from_iter(own.filter_map(|&read| self.value(read)).map(|(_, found)| found));
        let is_of_values = matches!(terms[0], Term::Value(..));
        details.retain(|found| !found.details.is_empty() || is_of_values && terms.len() > 1);
        let details = Vec::from_iter(IndexSet::<Reason>::from_iter(details));
        let cards = Vec::from_iter(
            terms.iter().flat_map(|term| if let Term::Cards(_, cards) = term { &cards[..] } else { &[] }),
        );
        let zones =
            IndexSet::<ZoneId>::from_iter(cards.iter().map(|&&card| self.redrawn.cx.state.zone_of(card)));
        let name = |term: &Term| match *term {
            Term::Cards(ref label, ref cards) if cards.len() > 1 => format!("{label} ×{}", cards.len()),
            Term::Cards(ref label, _) => label.clone(),
            Term::Value(target, name) => {
                let label = rules.definition.display.value_label(&rules.definition.strings.get(name));
                if let Value::Seat(seat) = target {
                    self.names.of(&format!("{}.{label}", rules.seat_name(seat)))
                } else {
                    label
                }
            }
        };
        let what = match terms.len() {
            count if count > MAX_NAMED && !is_of_values => plural(cards.len(), "card"),
            1 => name(&terms[0]),
            _ => series(&Vec::from_iter(terms.iter().map(name)), "and") + " together",
        };
        let place = zones
            .first()
            .filter(|_| zones.len() == 1)
            .map(|&zone| format!(" in {}", self.names.of(&rules.zone_path(zone))));
        (amount != 0 || is_of_values && !details.is_empty()).then(|| Reason {
            details,
            ..part(amount, &format!("for {what}{}", place.unwrap_or_default()), None)
        })
    }

    /// What the reader cannot see, of the zones that the score reads.
    fn hidden(&self, zones: &IndexSet<ZoneId>) -> String {
        let cx = &self.real.cx;
        let count = |zone| {
            cx.state.zone(zone).iter().filter(|&&card| !cx.is_known_to(self.ledger.reader, card)).count()
        };
        let places = self.rules.zone_ids().filter(|zone| zones.contains(zone) && count(*zone) > 0);
        let places = Vec::from_iter(places.map(|zone| self.names.of(&self.rules.zone_path(zone))));
        if places.is_empty() {
            format!("by {UNSEEN}")
        } else {
            format!("for what you cannot see, such as the cards in {}", series(&places, "and"))
        }
    }
}
