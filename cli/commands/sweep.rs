//! `sweep`.

use cardwright_bots::Player;
use cardwright_core::observe::view::plain_item;
use cardwright_engine::Item;
use cardwright_lab::balance::{Balance, Findings, Focus, Lineup, Method, Role};
use cardwright_lab::sweep;

use super::job::{Job, Version};
use super::measure::{adding, decks_to_rate, learned};
use crate::args::Sweep;
use crate::failure::{Done, Failure};
use crate::report::{Tally, Varied, absorb_versions};

pub fn run(args: &Sweep) -> Done {
    let (name, values) = &args.vary;
    let version = |value: &String| {
        let mut setup = args.run.setup.clone();
        setup.tweaks.options.push((name.clone(), value.clone()));
        setup
    };
    let setups: Vec<_> = values.iter().map(version).collect();
    let pool = if name.contains('.') { decks_to_rate(&setups[0])? } else { Vec::new() };
    let mut job = Job::load(&args.run, setups, learned(), &pool)?;
    let focus = focus_of(&job.versions[0], name)?;
    job.seat_players()?;
    let balance = |version: &Version| {
        (!job.is_stopped()).then(|| Balance::new(&version.rules, version.players.clone(), focus))
    };
    let mut findings = vec![Findings::default(); values.len()];
    if let Some(studies) = job.versions.iter().map(balance).collect::<Option<Vec<_>>>() {
        job.plan_games(studies[0].games_wanted(&job.versions[0].rules), studies[0].playouts());
        let start = studies.iter().zip(&job.versions).map(|(study, version)| study.start(&version.rules));
        let start: Vec<Findings> = start.collect();
        findings = job.run(sweep::Sweep(studies), job.subjects(), start, adding(absorb_versions))?;
    }
    let mut measured = job.measured(Tally::Sweep(findings));
    measured.run.version.options.shift_remove(name);
    let values = job.versions.iter().map(|version| value_in(version, name)).collect();
    measured.run.vary = Some(Varied { name: name.clone(), values });
    measured.present(&args.run.format)
}

fn focus_of(version: &Version, name: &str) -> Done<Focus> {
    let rules = &version.rules;
    let Some((Some(card_type), _)) = rules.setting(name) else { return Ok(Focus::None) };
    let id = &rules.definition.types[card_type].id;
    let lineup = Lineup::of(rules, &vec![Player::Random; rules.seats]);
    match lineup.roles[card_type] {
        Role::Absent => {
            Err(Failure::Usage(format!("`{id}` is in no deck of this run, so changing it does nothing")))
        }
        // It has no impact of its own, but it may still tip the seats.
        Role::Token => Ok(Focus::None),
        // So may the only type, which is itself the average card.
        Role::Held if lineup.types(Method::Swap).count() == 1 => Ok(Focus::None),
        _ => Ok(Focus::One(card_type)),
    }
}

/// As the game took it.
fn value_in(Version { rules, .. }: &Version, name: &str) -> Item {
    rules.setting(name).map_or(Item::None, |(_, value)| plain_item(rules, value))
}
