fn setup() {
    for seat in seats() {
        fill_deck(deck(seat));
        shuffle(deck(seat));
        draw(seat, 10);
        let swapped = choose_many(seat, hand(seat), 0..=2, "Swap cards");
        draw(seat, swapped.len);
        move(swapped, deck(seat));
        shuffle(deck(seat));
    }
    let g = game();
    g.opener = seats()[0];
}

fn turn(seat) {
    let pick = choose(seat, cards(hand(seat)) + ["Pass"], "Play or pass");
    if pick == "Pass" { seat.passed = true; } else { deploy(seat, pick); }
    if !seat.opponent.passed { return; }
    if seat.passed { end_round(); } else { set_next_seat(seat); }
}

fn deploy(seat, card) {
    switch card.kind {
        "hazard" => play(card, hazards()),
        "order" => play(card, fallen(seat)),
        _ => play(card, row_named(if "turncoat" in card.tags { seat.opponent } else { seat }, card.row)),
    }
}

fn end_round() {
    let g = game();
    let red = seats()[0];
    let blue = red.opponent;
    let margin = lead(red);
    note(`Round ${g.round} ends ${strength(red)} to ${strength(blue)}`);
    if margin >= 0 { red.rounds += 1; }
    if margin <= 0 { blue.rounds += 1; }
    if is_over() { return; }

    clear_hazards();
    for seat in seats() {
        seat.passed = false;
        for card in army(seat) {
            if card.stays { reset(card); } else { bury(card); }
        }
    }
    g.round += 1;
    g.opener = if margin > 0 { red } else if margin < 0 { blue } else { g.opener.opponent };
    set_next_seat(g.opener);
}

fn is_over() { seats().some(|seat| seat.rounds >= 2) }
fn score(seat) { seat.rounds }
fn why_over() { "a seat has won two rounds" }

// Hazards and crews lie beneath the buffs, so a hazard never halves a Battle Hymn.
fn base_might(target, value) {
    if target.kind != "unit" || target.zone.name != target.row || !is_mortal(target) { return; }
    let each = if has_hazard(target.row) { value / 2 } else { value };
    if "crew" in target.tags { each * count_of(target.zone, target.type) } else { each }
}

fn rows(seat) { [ditch(seat), rampart(seat), camp(seat)] }

fn row_named(seat, name) {
    switch name { "ditch" => ditch(seat), "rampart" => rampart(seat), _ => camp(seat) }
}

fn fullest_row(seat) {
    let best = ditch(seat);
    for row in rows(seat) {
        if mortals(row).len > mortals(best).len { best = row; }
    }
    best
}

fn army(seat) { cards(ditch(seat)) + cards(rampart(seat)) + cards(camp(seat)) }
fn strength(seat) { sum(army(seat), "might") }
fn lead(seat) { strength(seat) - strength(seat.opponent) }
fn has_hazard(row) { cards(hazards()).some(|c| c.row == row) }
fn count_of(zone, id) { cards(zone).filter(|c| c.type == id).len }
fn is_mortal(card) { card.kind == "unit" && !("stalwart" in card.tags) }

fn mortals(group) {
    let found = [];
    for card in group {
        if is_mortal(card) { found.push(card); }
    }
    found
}

fn mightiest() {
    let units = mortals(army(seats()[0]) + army(seats()[1]));
    let most = sum(highest(units, "might"), "might");
    units.filter(|c| current(c, "might") == most)
}

// A hazard has no owner, so it goes back to the seat that played it.
fn clear_hazards() {
    for card in cards(hazards()) { move(card, fallen(card.controller)); }
}

fn bury(victims) { move(victims, "fallen"); }
fn draw(seat, n) { deal(deck(seat), hand(seat), n); }
