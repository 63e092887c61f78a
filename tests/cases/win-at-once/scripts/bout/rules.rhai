fn setup() {
    for seat in seats() { fill(hand(seat)); }
}

fn turn(seat) {
    while !is_over() {
        let pick = choose(seat, playable(hand(seat)) + ["End"], "Play a card");
        if pick == "End" { break; }
        play(pick, if "spell" in pick.tags { grave(seat) } else { field(seat) });
    }
    if is_over() { end_game(); }
}

fn is_over() { game().turn > 6 || seats().some(|s| s.life <= 0) }

fn score(seat) { seat.life }
