// A turn is one trick, and its seat is the leader.

const ALL_POINTS = 26;

fn setup() {
    fill(deck());
    start_hand();
}

fn start_hand() {
    shuffle(deck());
    for seat in seats() {
        deal(deck(), hand(seat), 13);
    }
    // To the left, to the right, across, and then not at all.
    let distance = [1, 3, 2, 0][game().hands_played % 4];
    if distance > 0 {
        pass_cards(distance);
    }
    for seat in seats() {
        if pile(hand(seat), "2_of_clubs") != () {
            set_next_seat(seat);
        }
    }
}

fn pass_cards(distance) {
    let passes = [];
    for seat in seats() {
        passes.push(choose_many(seat, hand(seat), 3, "Pass three cards"));
    }
    for seat in seats() {
        move(passes[seat.index], hand(seats()[(seat.index + distance) % 4]));
    }
}

fn leads(seat) {
    if hand(seat).len == 13 {
        return [pile(hand(seat), "2_of_clubs")];
    }
    if game().hearts_broken {
        return hand(seat);
    }
    let others = cards(hand(seat)).filter(|c| c.suit != "hearts");
    if others.is_empty { hand(seat) } else { others }
}

fn follows(seat, suit) {
    let allowed = cards(hand(seat)).filter(|c| c.suit == suit);
    if allowed.is_empty && hand(seat).len == 13 {
        allowed = cards(hand(seat)).filter(|c| c.points == 0);
    }
    if allowed.is_empty { hand(seat) } else { allowed }
}

fn turn(leader) {
    let best = choose(leader, leads(leader), "Lead a card");
    let taker = leader;
    play(best, trick());
    for seat in leader.others {
        let card = choose(seat, follows(seat, best.suit), "Play a card");
        play(card, trick());
        if card.suit == best.suit && card.rank > best.rank {
            best = card;
            taker = seat;
        }
    }
    let points = sum(trick(), "points");
    if points > 0 {
        let g = game();
        g.hearts_broken = true;
        taker.points += points;
    }
    move(trick(), taken(taker));
    set_next_seat(taker);
    if hand(leader).is_empty {
        end_hand();
    }
}

fn end_hand() {
    for seat in seats() {
        if sum(taken(seat), "points") == ALL_POINTS {
            note(`${seat} shoots the moon`);
            seat.points -= ALL_POINTS;
            for other in seat.others {
                other.points += ALL_POINTS;
            }
        }
    }
    let g = game();
    g.hands_played += 1;
    if seats().all(|seat| seat.points < option("play_to")) {
        g.hearts_broken = false;
        for seat in seats() {
            move(taken(seat), deck());
        }
        start_hand();
    }
}

fn is_over() {
    hand(game().seat).is_empty
}

fn score(seat) {
    seat.points
}
