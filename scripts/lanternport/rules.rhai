const DONE = "Done";

fn setup() {
    let players = seats().len;
    let land = if players == 2 { 8 } else { 12 };
    fill(market(), "bit", 60 - 7 * players);
    fill(market(), "mark", 40);
    fill(market(), "ingot", 30);
    for type in ["jetty", "quay", "headland"] {
        fill(market(), type, land);
    }
    fill(market(), "rot", 10 * (players - 1));

    fill(lots());
    shuffle(lots());
    for lot in cards(lots()).extract(0, option("kingdom")).order("cost") {
        fill(market(), lot.type, if lot.kind == "land" { land } else { 10 });
    }
    destroy(lots());

    for seat in seats() {
        fill_deck(deck(seat));
        shuffle(deck(seat));
        draw(seat, 5);
    }
}

fn turn(seat) {
    seat.actions += 1;
    seat.buys += 1;
    play_actions(seat);
    for card in of_kind(hand(seat), "money") {
        play(card, table(seat));
    }
    seat.coins += sum(table(seat), "worth");
    buy_cards(seat);
    move(table(seat), discard(seat));
    move(hand(seat), discard(seat));
    draw(seat, 5);
    seat.actions = 0;
    seat.buys = 0;
    seat.coins = 0;
    seat.discount = 0;
}

fn play_actions(seat) {
    while seat.actions > 0 {
        let actions = of_kind(hand(seat), "action");
        if actions.is_empty { return; }
        let pick = choose(seat, actions + [DONE], "Play an action");
        if pick == DONE { return; }
        seat.actions -= 1;
        play(pick, table(seat));
    }
}

fn buy_cards(seat) {
    while seat.buys > 0 {
        let pick = choose(seat, up_to(seat, seat.coins) + [DONE], "Buy a card");
        if pick == DONE { return; }
        seat.buys -= 1;
        seat.coins -= max(0, pick.cost - seat.discount);
        gain(seat, pick);
        emit("buy", #{ seat: seat, bought: pick });
    }
}

// The market shows the prices that the seat on turn would pay.
fn modify_cost(target, value) {
    if target.zone == market() { max(0, value - game().seat.discount) } else { value }
}

fn is_over() {
    game().empty_piles >= 3 || pile(market(), "headland") == ()
}

fn why_over() {
    if pile(market(), "headland") == () { "the last Headland is gone" } else { "three piles are empty" }
}

fn score(seat) {
    sum(deck(seat), "points") + sum(hand(seat), "points") + sum(discard(seat), "points")
}

// For the cards:

fn of_kind(zone, kind) {
    cards(zone).filter(|c| c.kind == kind)
}

// The cards in the market that cost this seat no more than `coins`.
fn up_to(seat, coins) {
    let most = coins + seat.discount;
    cards(market()).filter(|c| c.cost <= most)
}

// `card` is the top of a pile in the market, or () if that pile is gone.
fn gain(seat, card) {
    let is_the_last = pile_size(card) == 1;
    move(card, discard(seat));
    if is_the_last {
        let g = game();
        g.empty_piles += 1;
    }
}

fn gain_up_to(seat, coins) {
    gain(seat, choose(seat, up_to(seat, coins), "Gain a card"));
}

fn draw(seat, n) {
    let short = n - deck(seat).len;
    deal(deck(seat), hand(seat), n);
    if short > 0 {
        move(discard(seat), deck(seat));
        shuffle(deck(seat));
        deal(deck(seat), hand(seat), short);
    }
}

// The rivals whom a raid reaches.
fn victims(card) {
    card.owner.others.filter(|rival| !emit("raid", #{ victim: rival }).cancelled)
}

fn is_pair(cards) {
    if cards[0].cost == cards[1].cost { true } else { "a pair is two cards of one cost" }
}
