const LANE_SIZE = 4;

fn setup() {
    for seat in seats() {
        fill_deck(deck(seat));
        shuffle(deck(seat));
        draw(seat, 3);
    }
}

// One turn belongs to both seats.
fn turn(unused) {
    for seat in seats() {
        draw(seat, 1);
        seat.energy = game().turn + seat.saved;
        seat.saved = 0;
    }
    let leader = reveals_first();
    commit();
    reveal_orders(leader);
    reveal_orders(leader.opponent);
}

fn commit() {
    let asked = seats();
    while !asked.is_empty {
        let picks = choose_each(asked, |seat| moves(seat), "Commit a card");
        let going_on = [];
        for i in 0..asked.len {
            if type_of(picks[i]) != "array" { continue; }
            let card = picks[i][0];
            move(card, orders(asked[i]));
            card.bound_for = picks[i][1].name;
            going_on.push(asked[i]);
        }
        asked = going_on;
    }
}

// Energy is paid at the reveal, because paying sooner would show what a hidden card costs.
fn moves(seat) {
    let budget = seat.energy - sum(orders(seat), "cost");
    let options = [];
    for lane in lanes(seat) {
        if !has_room(lane) { continue; }
        for card in hand(seat) {
            if card.cost <= budget { options.push([card, lane]); }
        }
    }
    options + ["Done"]
}

fn reveal_orders(seat) {
    for card in cards(orders(seat)) {
        let lane = lane_named(seat, card.bound_for);
        card.bound_for = "";
        seat.energy -= card.cost;
        play(card, lane);
    }
}

// Revealing last is an advantage, so the leader goes first. A coin settles a tie.
fn reveals_first() {
    let ahead = winners();
    if ahead.len == 1 { ahead[0] } else { random(seats()) }
}

fn is_over() { game().turn >= option("turns") }

fn score(seat) { lanes(seat).filter(|lane| lead(lane) > 0).len }

fn winners() {
    let sun = seats()[0];
    let margin = score(sun) - score(sun.opponent);
    if margin == 0 {
        for lane in lanes(sun) { margin += lead(lane); }
    }
    if margin > 0 { [sun] } else if margin < 0 { [sun.opponent] } else { seats() }
}

fn why_over() { "the last turn is played" }

fn lanes(seat) { [quay(seat), market(seat), hill(seat)] }

fn lane_named(seat, name) {
    switch name { "quay" => quay(seat), "market" => market(seat), _ => hill(seat) }
}

fn facing(lane) { lane_named(lane.owner.opponent, lane.name) }
fn lead(lane) { sum(lane, "power") - sum(facing(lane), "power") }
fn in_lane(card) { card.zone.name in ["quay", "market", "hill"] }

// A committed card holds its place, so that a Pigeon cannot take it.
fn waiting_for(lane) { cards(orders(lane.owner)).filter(|c| c.bound_for == lane.name) }
fn has_room(lane) { lane.len + waiting_for(lane).len < LANE_SIZE }

fn draw(seat, n) { deal(deck(seat), hand(seat), n); }
fn add_power(card, amount) { if card != () { card.power += amount; } }
