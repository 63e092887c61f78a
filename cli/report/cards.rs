//! The report of `balance`.

use cardwright_core::base::wording::plural;
use cardwright_engine::Item;
use cardwright_lab::balance::{CardReport, Findings, Habit, Method, Role, Verdict, Worth};

use super::conditions::Conditions;
use super::layout::{Estimate, Part, Scale, between, or_dash, percent, points, some_of, verdict_name};
use crate::output::quoted;

/// The names of the figure that a designer most likely turns to.
const PRICES: [&str; 3] = ["cost", "price", "mana"];
const NAMES_LISTED: usize = 12;
const MAX_CHARTS: usize = 24;

pub fn finding(cards: &[CardReport]) -> String {
    let judged = |verdict: Verdict| {
        let found = cards.iter().filter(|card| card.worth.verdict == verdict);
        let mut names: Vec<String> = found
            .map(|card| format!("{} ({})", card.card_type, points(card.worth.impact.unwrap_or(0.0))))
            .collect();
        if verdict == Verdict::Weak {
            names.reverse();
        }
        (!names.is_empty()).then(|| format!("Too {}: {}.", verdict_name(verdict), some_of(names, 4)))
    };
    let found: Vec<String> = [Verdict::Strong, Verdict::Weak].into_iter().filter_map(judged).collect();
    if cards.iter().all(|card| card.worth.impact.is_none()) {
        "The cards' impact is unknown: it needs seats that hold or buy cards, and can win or lose.".to_owned()
    } else if found.is_empty() {
        "No card type is clearly too strong or too weak.".to_owned()
    } else {
        found.join(" ")
    }
}

pub fn estimate(name: String, worth: &Worth) -> Option<Estimate> {
    Some(Estimate { name, value: worth.impact?, interval: worth.ci95?, verdict: Some(worth.verdict) })
}

pub fn parts(cards: &[CardReport], findings: &Findings) -> Vec<Part> {
    let rated: Vec<&CardReport> = cards.iter().filter(|card| card.role.method().is_some()).collect();
    let impacts = rated.iter().filter_map(|card| estimate(card.card_type.clone(), &card.worth));
    let title = "Impact of each type, in points of win rate".to_owned();
    let mut parts = vec![Part::Intervals { title, rows: impacts.collect(), scale: Scale::Change }];
    parts.extend(table(&rated));
    parts.extend(remarks(cards, findings));
    let by_param = rated.iter().flat_map(|card| {
        card.by_param.chunk_by(|one, other| one.param == other.param).map(|values| Part::Intervals {
            title: format!("Impact of {}, by {}", card.card_type, values[0].param),
            rows: values.iter().filter_map(|split| estimate(split.value.to_string(), &split.worth)).collect(),
            scale: Scale::Change,
        })
    });
    parts.extend(by_param.take(MAX_CHARTS));
    parts
}

/// The table, and what its last columns mean.
fn table(cards: &[&CardReport]) -> Vec<Part> {
    type Column = (&'static str, fn(&CardReport) -> &Option<Habit>);
    let is_market = cards.iter().any(|card| card.role == Role::Bought);
    let first: Column =
        if is_market { (">bought", |card| &card.bought) } else { (">drawn", |card| &card.drawn) };
    let mut columns = vec![first, (">played", |card| &card.played)];
    columns.retain(|(_, habit)| cards.iter().any(|card| habit(card).is_some()));
    let row = |name: String, worth: &Worth, card: Option<&CardReport>| {
        let figures = [worth.impact.map(points), worth.ci95.map(|interval| between(interval, points))];
        let mut row = [vec![name], figures.map(or_dash).into()].concat();
        row.extend([verdict_name(worth.verdict), or_dash(worth.pick_rate.map(percent))]);
        let shown = |habit: &Habit| format!("{:.0}%, turn {:2.0}", 100.0 * habit.win_rate, habit.first_turn);
        let cell = |(_, habit): &Column| {
            card.map(|card| or_dash(habit(card).as_ref().map(shown))).unwrap_or_default()
        };
        row.extend(columns.iter().map(cell));
        row
    };
    // A long table keeps only the ends of each param's range; the page's charts and the JSON have them all.
    let (mut rows, is_long) =
        (Vec::new(), cards.iter().map(|card| 1 + card.by_param.len()).sum::<usize>() > 30);
    for &card in cards {
        rows.push(row(card.card_type.clone(), &card.worth, Some(card)));
        for values in card.by_param.chunk_by(|one, other| one.param == other.param) {
            let shown = values.iter().enumerate().filter(|(at, split)| {
                split.worth.impact.is_some() && (!is_long || *at == 0 || at + 1 == values.len())
            });
            rows.extend(
                shown.map(|(_, split)| row(format!("  {} {}", split.param, split.value), &split.worth, None)),
            );
        }
    }
    let mut headings = vec!["card", ">impact", ">95% interval", "verdict", ">picked"];
    headings.extend(columns.iter().map(|(heading, _)| heading));
    let mut parts = Vec::from_iter((!rows.is_empty()).then_some(Part::Table(headings, rows)));
    let methods = [Method::Swap, Method::Market].into_iter();
    parts.extend(methods.filter(|&method| cards.iter().any(|card| card.method == Some(method))).map(meaning));
    let names: Vec<String> = columns.iter().map(|(heading, _)| heading[1..].to_owned()).collect();
    parts.extend((!names.is_empty()).then(|| {
        Part::Remark(format!(
            "When {}: how often those seats won, and the mean turn of the first time. That is no proof of cause, \
             since a seat that is ahead, or a long game, gets to more cards.",
            names.join(" or ")
        ))
    }));
    parts
}

pub fn meaning(method: Method) -> Part {
    Part::Remark(
        match method {
            Method::Swap => "Impact: the points of win rate that a seat gains by holding this in place of an average card.",
            Method::Market => {
                "Impact of a card that is bought: the points of win rate between a seat that is sent to buy one, when \
                 it can afford nothing dearer that it wants, and a seat that may never buy it. A card that every plan \
                 needs, such as the best source of points, is strong by design."
            }
        }
        .to_owned(),
    )
}

fn remarks(cards: &[CardReport], findings: &Findings) -> impl Iterator<Item = Part> {
    let list = |lead: &str, is_in: fn(&CardReport) -> bool| {
        let names: Vec<String> =
            cards.iter().filter(|card| is_in(card)).map(|card| card.card_type.clone()).collect();
        (!names.is_empty()).then(|| format!("{lead}: {}.", some_of(names, NAMES_LISTED)))
    };
    let spoilt = findings.spoilt_by.as_ref().map(|(_, error)| {
        let deals = plural(findings.spoilt, "deal");
        format!(
            "Left out of the impacts: {deals} in which the rules failed once cards were changed ({error})."
        )
    });
    let is_held_back = |card: &CardReport| {
        card.worth.verdict == Verdict::Unknown && card.worth.ci95.is_some_and(|[low, high]| low * high > 0.0)
    };
    let caution = "A verdict allows for how many cards are compared, so it needs more than a 95% interval that leaves out zero. More --games will settle those that are `unknown`.";
    let remarks = [
        cards.iter().any(is_held_back).then(|| caution.to_owned()),
        list("Tokens, which only scripts make, are not rated", |card| card.role == Role::Token),
        list("In no deck of this run, and not rated", |card| card.role == Role::Absent),
        list("In no deck, so the bots have had no practice with", |card| card.role == Role::Spare),
        list("Hardly ever on offer, perhaps for being too dear", |card| card.out_of_reach),
        spoilt,
    ];
    remarks.into_iter().flatten().map(Part::Remark)
}

/// The `sweep` for the card that is furthest from fair, of those that have something to vary.
pub fn next_step(run: &Conditions, cards: &[CardReport]) -> Option<Part> {
    let mut candidates: Vec<(&CardReport, f64)> =
        cards.iter().filter_map(|card| Some((card, card.worth.impact?))).collect();
    // The only type is itself the average card.
    if let [(CardReport { method: Some(Method::Swap), .. }, _)] = candidates[..] {
        return None;
    }
    candidates.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    let (card, vary) =
        candidates.into_iter().find_map(|(card, impact)| Some((card, lever(card, impact)?)))?;
    let command = format!(
        "cardwright sweep {} --vary {}",
        run.arguments,
        quoted(&format!("{}.{vary}", card.card_type))
    );
    Some(Part::Command(format!("To see what would be fair for {}:", card.card_type), command))
}

fn lever(card: &CardReport, impact: f64) -> Option<String> {
    let price = card.levers.iter().find(|(name, _)| PRICES.contains(&name.as_str()));
    let (name, values) = price.or(card.levers.first())?;
    let [Item::Int(now)] = values[..] else {
        return Some(format!("{name}={}", Vec::from_iter(values.iter().map(Item::to_string)).join(",")));
    };
    // Only of a price is it known which way helps.
    let below = if price.is_none() {
        2
    } else if impact > 0.0 {
        0
    } else {
        4
    };
    let low = now.saturating_sub(below).max(now.min(0));
    Some(format!("{name}={low}..{}", low.saturating_add(4)))
}
