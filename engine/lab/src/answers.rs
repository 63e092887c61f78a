//! A scenario's answers: from labels to positions among a question's options, and back.

use std::hash::BuildHasher;

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::value::Value;
use cardwright_core::base::wording::series;
use cardwright_core::content::node::{Data, Node, Reader};
use cardwright_core::observe::view::Item;
use cardwright_core::play::context::Context;
use cardwright_core::play::opening::selector::{Candidate, select};
use cardwright_core::play::question::Ask;
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use rustc_hash::FxBuildHasher;
use toml::{Table, Value as Toml};

/// The options of the open question, labelled as its seat sees them.
pub fn candidates(session: &Session) -> Vec<Candidate> {
    let Some(ask) = session.ask() else { return Vec::new() };
    let seen = session.view(ask.seat).question.into_iter().flat_map(|question| question.options);
    session.inspect(|machine| {
        let candidate = |(item, &option): (Item, &Value)| {
            let card = match option {
                Value::Card(card) => Some(card),
                Value::Ability(ability) => Some(ability.card()),
                _ => None,
            };
            let zone = card.map(|card| session.now.zone_of(card)).filter(|&zone| zone != session.rules.limbo);
            let likeness = FxBuildHasher.hash_one((current_values(&item), likeness(&mut machine.cx, option)));
            Candidate {
                label: item.to_string(),
                zone: zone.map(|zone| session.rules.zone_path(zone)),
                likeness,
            }
        };
        seen.zip(&ask.options).map(candidate).collect()
    })
}

/// An aura may reach only one of two like cards.
fn current_values(item: &Item) -> String {
    match item {
        Item::Card(card) => format!("{:?}", (&card.params, &card.values, &card.tags)),
        Item::List(items) => items.iter().map(current_values).collect(),
        _ => String::new(),
    }
}

/// Two cards are alike if they have the same values, lie in one zone, and have the same things pointing at them.
fn likeness(cx: &mut Context, option: Value) -> u64 {
    match option {
        Value::Card(card) => {
            let (references, state) = (cx.references_to(card), cx.state.omniscient());
            let home = state.home(card).filter(|_| cx.rules.reads_holders);
            FxBuildHasher.hash_one((
                state.hash(cx.rules, card),
                state.slots(card),
                state.zone_of(card),
                home,
                references,
            ))
        }
        Value::Ability(ability) => likeness(cx, Value::Card(ability.card())),
        Value::Kept(group) => FxBuildHasher.hash_one(Vec::from_iter(
            cx.state.list(group).to_vec().into_iter().map(|item| likeness(cx, item)),
        )),
        other => FxBuildHasher.hash_one(other),
    }
}

/// The positions that an answer means.
pub fn picks(
    answer: &Node,
    options: &[Candidate],
    ask: &Ask,
    rules: &Ruleset,
) -> Result<Vec<usize>, Diagnostic> {
    let parts =
        if let Data::List(parts) = &answer.data { parts.as_slice() } else { std::slice::from_ref(answer) };
    let (mut picks, mut fits) = (Vec::new(), Vec::new());
    for part in parts {
        let fitting = fitting(part, options, rules)?;
        // One that is picked twice is refused later, with the reason.
        picks.push(first_free(&fitting, &picks, ask).unwrap_or(fitting[0]));
        fits.push(fitting);
    }
    for ((part, fitting), &pick) in parts.iter().zip(fits).zip(&picks) {
        if is_ambiguous(&fitting, pick, &picks, options) {
            return Err(ambiguity(part, &fitting, options));
        }
    }
    Ok(picks)
}

fn first_free(fitting: &[usize], picks: &[usize], ask: &Ask) -> Option<usize> {
    fitting.iter().copied().find(|&position| !picks.contains(&position) && ask.allows(picks, position))
}

/// Whether `pick` could as well have been another option, which the answer does not take too.
fn is_ambiguous(fitting: &[usize], pick: usize, picks: &[usize], options: &[Candidate]) -> bool {
    fitting.iter().any(|other| !picks.contains(other) && options[*other].likeness != options[pick].likeness)
}

/// The options that one label, position or table fits. There is at least one.
fn fitting(part: &Node, options: &[Candidate], rules: &Ruleset) -> Result<Vec<usize>, Diagnostic> {
    let label = match &part.data {
        Data::Int(position) => {
            return usize::try_from(position.saturating_sub(1))
                .map(|index| vec![index])
                .map_err(|_| part.place.error("positions count from 1"));
        }
        Data::Table(_) => {
            let mut diagnostics = Vec::new();
            let reader = &mut Reader { diagnostics: &mut diagnostics, strings: &rules.definition.strings };
            return select(reader, rules, part, options).ok_or_else(|| diagnostics.remove(0));
        }
        Data::Text(label) => label.clone(),
        Data::Bool(flag) => flag.to_string(),
        _ => return Err(part.mismatch("a label or a position")),
    };
    let found = labelled(options, &label);
    if found.is_empty() {
        let labels = options.iter().map(|option| &option.label);
        return Err(part
            .place
            .error(format!("no option is labelled \"{label}\""))
            .suggest_near(&label, labels));
    }
    Ok(found)
}

fn labelled(options: &[Candidate], label: &str) -> Vec<usize> {
    (0..options.len()).filter(|&position| options[position].label == label).collect()
}

fn ambiguity(part: &Node, fitting: &[usize], options: &[Candidate]) -> Diagnostic {
    const MOST_NAMED: usize = 4;
    let tables =
        fitting.iter().take(MOST_NAMED).map(|&position| format!("`{}`", exact_selector(options, position)));
    part.place
        .error(format!("this answer fits {} options, which are not alike", fitting.len()))
        .hint(format!("say which: {}", series(&Vec::from_iter(tables), "or")))
}

/// The answer as a person would write it: by labels, which stay right when a change of rule adds an option.
pub fn written(options: &[Candidate], ask: &Ask, picks: &[usize]) -> Toml {
    let pick = |(count, &position): (usize, &usize)| {
        let fitting = labelled(options, &options[position].label);
        let is_plain = first_free(&fitting, &picks[..count], ask) == Some(position)
            && !is_ambiguous(&fitting, position, picks, options);
        if is_plain { options[position].label.as_str().into() } else { exact_selector(options, position) }
    };
    let mut parts: Vec<Toml> = picks.iter().enumerate().map(pick).collect();
    if parts.len() == 1 { parts.remove(0) } else { parts.into() }
}

/// A table that fits only this candidate, or it and those like it.
fn exact_selector(candidates: &[Candidate], position: usize) -> Toml {
    let (own, mut table) = (&candidates[position], selector(candidates, position));
    let is_rival = |other: &Candidate| {
        (&other.label, &other.zone) == (&own.label, &own.zone) && other.likeness != own.likeness
    };
    if let Some(table) = table.as_table_mut().filter(|_| candidates.iter().any(is_rival)) {
        table.entry("nth").or_insert(1.into());
    }
    table
}

/// The table that picks one of several with the same label.
pub fn selector(candidates: &[Candidate], position: usize) -> Toml {
    let Candidate { label, zone, .. } = &candidates[position];
    let mut table = Table::from_iter([("label".to_owned(), label.as_str().into())]);
    let is_elsewhere_too = candidates.iter().any(|other| other.label == *label && other.zone != *zone);
    let zone = zone.as_ref().filter(|_| is_elsewhere_too);
    table.extend(zone.map(|zone| ("zone".to_owned(), zone.as_str().into())));
    let fits = |other: &&Candidate| other.label == *label && zone.is_none_or(|_| other.zone.as_ref() == zone);
    let earlier = candidates[..position].iter().filter(fits).count();
    table.extend((earlier > 0).then(|| ("nth".to_owned(), Toml::Integer(earlier as i64 + 1))));
    table.into()
}
