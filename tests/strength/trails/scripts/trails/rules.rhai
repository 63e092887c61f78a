const LODGE_SIZE = 4;

fn setup() {
    fill(deck());
    shuffle(deck());
    for seat in seats() { deal(deck(), hand(seat), 7); }
}

fn turn(seat) {
    let pick = choose(seat, moves(seat), "Walk or leave a card");
    let card = pick[0];
    if pick[1] == "leave" {
        move(card, lodge());
        if lodge().len > LODGE_SIZE { move(first(lodge()), lost()); }
        // Leaving a card always uses up the deck, so that nobody can stall.
        deal(deck(), hand(seat), 1);
        return;
    }
    play(card, trail(seat, card.land));
    if pick[1] == "dare" { card.dared = true; }
    let taken = choose(seat, cards(lodge()) + ["Deck"], "Draw a card");
    if taken == "Deck" { deal(deck(), hand(seat), 1); } else { move(taken, hand(seat)); }
}

fn moves(seat) {
    let options = [];
    for card in hand(seat) {
        let top = reached(seat, card.land);
        if card.height > top { options.push([card, "walk"]); }
        if top == 0 { options.push([card, "dare"]); }
        options.push([card, "leave"]);
    }
    options
}

fn is_over() { deck().is_empty }

fn score(seat) {
    let total = 0;
    for land in ["dune", "fen", "crag", "wood", "coast"] {
        let path = trail(seat, land);
        if path.is_empty { continue; }
        let points = sum(path, "height");
        for i in 1..path.len {
            if path[i].height == path[i - 1].height + 1 { points += 2; }
        }
        total += if path[0].dared { 2 * (points - 21) } else { points - 14 };
        if path.len > trail(seat.opponent, land).len { total += 4; }
    }
    total
}

fn trail(seat, land) {
    switch land {
        "dune" => dune(seat),
        "fen" => fen(seat),
        "crag" => crag(seat),
        "wood" => wood(seat),
        _ => coast(seat),
    }
}

fn reached(seat, land) {
    let top = last(trail(seat, land));
    if top == () { 0 } else { top.height }
}
