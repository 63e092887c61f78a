const SEASONS = 3;

fn setup() {
    fill(deck());
    shuffle(deck());
    deal_hands();
}

fn deal_hands() {
    for seat in seats() { deal(deck(), hand(seat), 12 - seats().len); }
}

// A turn is everybody's.
fn turn(lead) {
    let picks = choose_each(seats(), |seat| offer(seat), "Take a card");
    for seat in seats() {
        let taken = picks[seat.index];
        if taken.len == 2 { move(pile(hedge(seat), "magpie"), hand(seat)); }
        for card in taken { play(card, hedge(seat)); }
    }
    if hand(lead).is_empty { end_season(); } else { pass_hands(); }
}

fn offer(seat) {
    if hand(seat).len > 1 && count(seat, "magpie") > 0 {
        #{ options: hand(seat), n: 1..=2, prompt: "Take one card, or two with your Magpie" }
    } else {
        #{ options: hand(seat), n: 1 }
    }
}

fn pass_hands() {
    let hands = seats().map(|seat| cards(hand(seat)));
    for seat in seats() {
        move(hands[seat.index], hand(if game().season == 2 { seat.previous } else { seat.next }));
    }
}

fn end_season() {
    hatch_cuckoos();
    let before = seats().map(|seat| seat.points);
    emit("harvest", #{});
    judge_song();
    for seat in seats() { note(`${seat}: a harvest of ${seat.points - before[seat.index]}`); }
    if is_over() { return; }
    let g = game();
    g.season += 1;
    for seat in seats() { move(cards(hedge(seat)).filter(|card| card.kind != "tree"), compost()); }
    deal_hands();
}

fn hatch_cuckoos() {
    loop {
        let hosts = seats().filter(|seat| count(seat, "cuckoo") > 0);
        if hosts.is_empty { return; }
        let models = choose_each(hosts, |seat| cards(hedge(seat)).filter(|card| card.kind != "helper"), "Your Cuckoo copies which?");
        for (seat, place) in hosts {
            move(pile(hedge(seat), "cuckoo"), compost());
            if models[place] != () { copy(models[place], hedge(seat)); }
        }
    }
}

// Seats that tie share a prize, and a tie for the first leaves no second.
fn judge_song() {
    let songs = seats().map(|seat| song(seat));
    let ranked = songs.order_desc();
    for (prize, place) in [7, 3] {
        let singers = seats().filter(|seat| songs[seat.index] == ranked[place]);
        if ranked[place] == 0 { return; }
        note(`${if place == 0 { "the most" } else { "the next most" }} song is ${ranked[place]}`);
        for seat in singers { seat.points += prize / singers.len; }
        if singers.len > 1 { return; }
    }
}

fn is_over() {
    game().season == SEASONS && seats().all(|seat| hand(seat).is_empty)
}

fn why_over() {
    "the last harvest is in"
}

fn score(seat) {
    seat.points
}

// For the cards:

fn earn(card, points) {
    card.owner.points += points;
}

fn count(seat, type) {
    cards(hedge(seat)).filter(|card| card.type == type).len
}

// With two seats, both neighbours are one.
fn nearby(seat, type) {
    count(seat.next, type) + if seats().len > 2 { count(seat.previous, type) } else { 0 }
}

fn flowers(seat) {
    cards(hedge(seat)).filter(|card| card.kind == "flower")
}

fn bloom(seat) {
    if count(seat, "poppy") > 0 && count(seat, "cornflower") > 0 && count(seat, "daisy") > 0 { 3 } else { 1 }
}

fn song(seat) {
    sum(hedge(seat), "song")
}
