// Wins a round with as few cards as it can, and gives up one that would cost too many.
fn answer(seat, prompt, options) {
    switch prompt {
        "Swap cards" => swaps(options),
        "Play or pass" => play_or_pass(seat),
        _ => best_to_replay(options),
    }
}

// A second War Hound comes from the deck for free, and a hazard often does nothing.
fn swaps(options) {
    let hounds = options.filter(|c| c.type == "war_hound");
    let spare = hounds.extract(1) + options.filter(|c| c.kind == "hazard");
    spare.extract(0, 2)
}

fn best_to_replay(units) {
    for card in units {
        if "turncoat" in card.tags || card.type == "bonesetter" { return card; }
    }
    highest(units, "might")
}

fn play_or_pass(seat) {
    let rival = seat.opponent;
    let margin = lead(seat);
    let must_win = rival.rounds == 1;
    if rival.passed && margin > 0 { return "Pass"; }

    let useful = [];
    for card in hand(seat) {
        // A Turncoat gains a card, and is cheapest while the round is still open.
        if "turncoat" in card.tags && (must_win || !rival.passed) { return card; }
        let points = gain(seat, card);
        if points > 0 { useful.push(#{ card: card, points: points }); }
    }
    if useful.is_empty { return "Pass"; }
    useful.sort("points");
    let biggest = useful[useful.len - 1];

    if rival.passed {
        for pick in useful {
            if margin + pick.points > 0 { return pick.card; }
        }
        let two_cards = useful.len > 1 && margin + biggest.points + useful[useful.len - 2].points > 0;
        return if must_win || two_cards { biggest.card } else { "Pass" };
    }
    if !must_win {
        let cards_ahead = hand(seat).len - hand(rival).len;
        if margin > 10 || margin < -14 { return "Pass"; }
        if margin < 0 && cards_ahead < 0 { return "Pass"; }
        if hand(seat).len <= 5 { return "Pass"; }
    }
    // Units go first, because hazards and orders do more on a full table.
    for pick in useful {
        if pick.card.kind == "unit" && pick.card.type != "sapper" { return pick.card; }
    }
    biggest.card
}

// A rough guess at how much a card would add to the lead.
fn gain(seat, card) {
    let rival = seat.opponent;
    if "turncoat" in card.tags { return 0; }
    if card.kind == "hazard" {
        if has_hazard(card.row) { return 0; }
        return (exposed(rival, card.row) - exposed(seat, card.row)) / 2;
    }
    let points = card.might;
    if is_mortal(card) && has_hazard(card.row) { points /= 2; }
    if "crew" in card.tags { return points * (2 * count_of(row_named(seat, card.row), card.type) + 1); }
    switch card.type {
        "war_hound" => points *= 3,
        "sapper" => points += sum(highest(mortals(ditch(rival)), "might"), "might"),
        "bonesetter" => points += sum(highest(mortals(fallen(seat)), "might"), "might"),
        "piper" => points += mortals(rampart(seat)).len,
        "battle_hymn" => points = 2 * mortals(fullest_row(seat)).len,
        "feint" => if !rival.passed && army(seat).some(|c| "turncoat" in c.tags) { points = 1; },
        "burning_pitch" => for c in mightiest() {
            points += if c.owner == seat { -current(c, "might") } else { current(c, "might") };
        },
        "dry_wind" => {
            if !mortals(army(seat)).is_empty { points = 2; }
            for c in hazards() { points += exposed(seat, c.row) - exposed(rival, c.row); }
        }
    }
    points
}

fn exposed(seat, row) { sum(mortals(row_named(seat, row)), "might") }
