// Climbs in small steps, starts a trail only with cards to back it, and leaves what it needs least.
fn answer(seat, prompt, options) {
    let best = ();
    let best_worth = -1000;
    for option in options {
        let worth = if prompt == "Draw a card" { draw_worth(seat, option) } else { move_worth(seat, option[0], option[1]) };
        if worth > best_worth {
            best = option;
            best_worth = worth;
        }
    }
    best
}

fn move_worth(seat, card, how) {
    let top = reached(seat, card.land);
    let held = cards(hand(seat)).filter(|c| c.land == card.land && c.height > top);
    if how == "leave" {
        let theirs = reached(seat.opponent, card.land);
        let gift = if theirs > 0 && card.height > theirs { card.height } else { 0 };
        if card.height < top { return -gift; }
        return -gift - card.height - if top > 0 { 6 } else { held.len };
    }
    // The lowest card goes first, unless there is no time left for all of them.
    let turns_left = (deck().len + 1) / 2;
    let above = held.filter(|c| c.height >= card.height);
    if above.len < min(held.len, turns_left) { return -100; }
    if top > 0 {
        let waiting = cards(hand(seat)).filter(|c| is_wanted(seat, c)).len;
        if turns_left <= waiting { return 10 + card.height; }
        return 8 - 3 * (card.height - top - 1);
    }
    if above.len > turns_left { return -100; }
    // About a third of the missing heights turn up in a whole game.
    let missing = (45 - card.height * (card.height - 1) / 2) - sum(above, "height");
    for c in trail(seat.opponent, card.land) {
        if c.height > card.height { missing -= c.height; }
    }
    let hope = sum(above, "height") + missing * turns_left / 40;
    let profit = if how == "dare" { 2 * (hope - 21) } else { hope - 14 };
    if profit < 0 { profit - 10 } else { profit - card.height }
}

fn draw_worth(seat, option) {
    if type_of(option) != "card" { return 0; }
    if is_wanted(seat, option) { return option.height; }
    let backed = cards(hand(seat)).filter(|c| c.land == option.land).len >= 2;
    if backed && reached(seat, option.land) == 0 && deck().len > 10 { option.height - 3 } else { -1 }
}

fn is_wanted(seat, card) {
    let top = reached(seat, card.land);
    top > 0 && card.height > top
}
