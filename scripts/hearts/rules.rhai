// A turn is one trick, and its seat is the leader.

fn setup() {
    fill(deck());
    start_hand();
}

fn start_hand() {
    shuffle(deck());
    let share = deck().len / 4;
    for seat in seats() {
        deal(deck(), hand(seat), share);
    }
    // To the left, to the right, across, and then not at all.
    let distance = [1, 3, 2, 0][game().hands_played % 4];
    if distance > 0 {
        pass_cards(distance);
    }
    let clubs = [];
    for seat in seats() {
        clubs += of_suit(seat, "clubs");
    }
    set_next_seat(lowest(clubs, "rank").owner);
}

fn of_suit(seat, suit) {
    cards(hand(seat)).filter(|c| c.suit == suit)
}

fn pass_cards(distance) {
    let passes = [];
    for seat in seats() {
        seat.passes_to = seats()[(seat.index + distance) % 4];
        passes.push(choose_many(seat, hand(seat), 3, "Pass three cards"));
    }
    for seat in seats() {
        move(passes[seat.index], hand(seat.passes_to));
    }
}

fn leads(seat) {
    if game().tricks == 0 {
        return [lowest(of_suit(seat, "clubs"), "rank")];
    }
    if game().hearts_broken {
        return hand(seat);
    }
    let others = cards(hand(seat)).filter(|c| c.suit != "hearts");
    if others.is_empty { hand(seat) } else { others }
}

fn follows(seat, suit) {
    let allowed = of_suit(seat, suit);
    if allowed.is_empty && game().tricks == 0 {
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
    let g = game();
    g.tricks += 1;
    if points > 0 {
        g.hearts_broken = true;
        note(`${taker} collects ${penalties(points)}`);
        taker.points += points;
    }
    move(trick(), taken(taker));
    set_next_seat(taker);
    if hand(leader).is_empty {
        end_hand();
    }
}

// The queen counts 13, and a trick has at most four hearts.
fn penalties(points) {
    let hearts = ["", "a heart", "two hearts", "three hearts", "four hearts"][points % 13];
    if points < 13 { hearts } else if hearts == "" { "the queen of spades" } else { `the queen of spades and ${hearts}` }
}

fn end_hand() {
    let takers = seats().filter(|seat| sum(taken(seat), "points") > 0);
    if takers.len == 1 {
        shoot_the_moon(takers[0]);
    }
    let g = game();
    g.hands_played += 1;
    if seats().all(|seat| seat.points < option("play_to")) {
        g.hearts_broken = false;
        g.tricks = 0;
        for seat in seats() {
            move(taken(seat), deck());
        }
        start_hand();
    }
}

fn shoot_the_moon(seat) {
    let points = sum(taken(seat), "points");
    note(`${seat} shoots the moon`);
    seat.points -= points;
    for other in seat.others {
        other.points += points;
    }
}

fn is_over() {
    hand(game().seat).is_empty
}

fn why_over() {
    if option("play_to") > 0 { `a seat has reached ${option("play_to")} points` } else { "the last trick has been played" }
}

fn score(seat) {
    seat.points
}
