//! The keys of `game.toml` that say who sits where, with whom and with which deck.

use super::bundle::{Bundle, Role};
use super::names;
use super::node::{self, Node, Reader};
use crate::base::ids::{Seat, SeatSet};
use crate::base::limits;
use crate::base::player::{BUILT_IN, PlayerName};
use crate::base::wording::suggestion;

pub fn read_seats(reader: &mut Reader, root: &Node) -> Vec<String> {
    let mut seats = Vec::<String>::new();
    let listed = match root.get("seats") {
        Some(Node { data: node::Data::Int(_), .. }) => reader.reject(
            root.get("seats").unwrap_or(root).mismatch("a list of names, such as `[\"north\", \"south\"]`"),
        ),
        node => reader.strings(node),
    };
    for &(seat, place) in listed.iter().flatten().take(limits::SEATS + 1) {
        reader.diagnostics.extend(names::id_error(seat, "a seat", place));
        if seats.iter().any(|earlier| earlier == seat) {
            reader.diagnostics.push(place.error(format!("seat `{seat}` is listed twice")));
        } else if seats.len() == limits::SEATS {
            reader.diagnostics.push(place.error(format!("a game may have at most {} seats", limits::SEATS)));
        } else {
            seats.push(seat.to_owned());
        }
    }
    if seats.is_empty() {
        if listed.is_some() || root.get("seats").is_none() {
            let error = root.get("seats").unwrap_or(root).place.error("this game has no seats");
            reader.diagnostics.push(error.hint("list them at the top: `seats = [\"player\", \"rival\"]`"));
        }
        seats.push("player".to_owned());
    }
    seats
}

pub fn read_players(
    reader: &mut Reader,
    bundle: &Bundle,
    root: &Node,
    min_seats: usize,
    seats: usize,
) -> Vec<String> {
    // A game that changes the number of its parent's seats does not inherit the players.
    let is_in_force = |node: &&Node| match (&node.data, root.get("seats")) {
        (node::Data::List(players), Some(listed))
            if listed.place.source != node.place.source && listed.place.source == root.place.source =>
        {
            (min_seats..=seats).contains(&players.len())
        }
        _ => true,
    };
    let node = root.get("players").filter(is_in_force);
    let (Some(node), Some(listed)) = (node, reader.strings(node)) else {
        return (0..seats).map(|seat| if seat == 0 { "human" } else { "strong" }.to_owned()).collect();
    };
    let scripted: Vec<&str> = bundle.parts(Role::Player).iter().map(|part| part.name).collect();
    for (player, place) in &listed {
        match player.parse() {
            Ok(PlayerName::Other(name)) if !scripted.contains(&name.as_str()) => {
                let advice = suggestion(&name, BUILT_IN.iter().chain(&scripted));
                reader.diagnostics.push(place.error(format!("there is no player `{name}`; {advice}")));
            }
            Ok(_) => {}
            Err(reason) => reader.diagnostics.push(place.error(reason)),
        }
    }
    if !(min_seats..=seats).contains(&listed.len()) {
        let allowed = if min_seats == seats { seats.to_string() } else { format!("{min_seats} to {seats}") };
        let message = format!("`players` lists {}, but the game seats {allowed}", listed.len());
        reader.diagnostics.push(node.place.error(message).hint("name one player for each seat"));
    }
    listed.into_iter().map(|(player, _)| player.to_owned()).collect()
}

pub fn read_teams(reader: &mut Reader, node: Option<&Node>, seats: &[String]) -> Vec<SeatSet> {
    let (mut teams, mut placed) = (Vec::new(), SeatSet::NONE);
    for listed in reader.list(node).unwrap_or_default() {
        let node::Data::List(members) = &listed.data else {
            let error = listed.mismatch("a team, which is a list of seats");
            reader
                .diagnostics
                .push(error.hint("write `teams = [[\"north\", \"south\"], [\"east\", \"west\"]]`"));
            break;
        };
        if members.is_empty() {
            reader.diagnostics.push(listed.place.error("a team needs at least one seat"));
        }
        let mut team = SeatSet::NONE;
        for member in members {
            let Some(seat) = reader.one_of(Some(member), "seat", seats).map(Seat::new) else { continue };
            if placed.contains(seat) {
                reader
                    .diagnostics
                    .push(member.place.error(format!("seat `{}` is already in a team", seats[seat.index()])));
            }
            (team, placed) = (team | SeatSet::only(seat), placed | SeatSet::only(seat));
        }
        teams.push(team);
    }
    teams
}

pub fn read_decks(reader: &mut Reader, node: Option<&Node>, bundle: &Bundle, seats: usize) -> Vec<String> {
    let (Some(node), Some(listed)) = (node, reader.list(node)) else { return Vec::new() };
    let known: Vec<&str> = bundle.parts(Role::Deck).iter().map(|part| part.name).collect();
    if known.is_empty() && !listed.is_empty() {
        let error = node.place.error("this game has no deck lists");
        reader.diagnostics.push(error.hint(format!("write each as content/{}/decks/NAME.txt", bundle.game)));
        return Vec::new();
    }
    if listed.len() > 1 && listed.len() != seats {
        let error = node.place.error(format!("`decks` lists {}, but the game seats {seats}", listed.len()));
        reader.diagnostics.push(error.hint("name one deck for each seat, or one for all"));
    }
    listed
        .iter()
        .filter_map(|name| Some(known[reader.one_of(Some(name), "deck list", &known)?].to_owned()))
        .collect()
}
