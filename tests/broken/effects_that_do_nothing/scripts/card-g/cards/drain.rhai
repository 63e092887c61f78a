fn on_play(card) {
    card.power == 3;
    note("${card} gains");
    if game().turn > 999 { card.powr = 1; }
}

fn modify_power(card, target, value) {
    value += 1;
}

fn before_play(card, event) {
    return false;
}
