// A turn is one trick, and its seat is the leader.

const NIL = 100;

fn partner(seat) {
    teammates(seat)[0]
}

fn setup() {
    fill(deck());
    start_hand();
}

fn start_hand() {
    let opener = seats()[game().hands_played % 4];
    shuffle(deck());
    let share = deck().len / 4;
    for seat in seats() {
        deal(deck(), hand(seat), share);
    }
    for seat in [opener] + opener.others {
        seat.bid = choose(seat, 0..=share, "How many tricks do you bid?");
        seat.is_nil = seat.bid == 0;
        if seat.is_nil {
            note(`${seat} bids nil`);
        }
    }
    set_next_seat(opener);
}

fn leads(seat) {
    if game().spades_broken {
        return hand(seat);
    }
    let others = cards(hand(seat)).filter(|c| c.suit != "spades");
    if others.is_empty { hand(seat) } else { others }
}

fn turn(leader) {
    let best = choose(leader, leads(leader), "Lead a card");
    let suit = best.suit;
    let taker = leader;
    play(best, trick());
    for seat in leader.others {
        let following = cards(hand(seat)).filter(|c| c.suit == suit);
        let card = choose(seat, if following.is_empty { hand(seat) } else { following }, "Play a card");
        play(card, trick());
        let beats = if card.suit == best.suit { card.rank > best.rank } else { card.suit == "spades" };
        if beats {
            best = card;
            taker = seat;
        }
    }
    if best.suit == "spades" {
        let g = game();
        g.spades_broken = true;
    }
    taker.tricks += 1;
    move(trick(), played());
    set_next_seat(taker);
    if hand(leader).is_empty {
        end_hand();
    }
}

fn end_hand() {
    let g = game();
    score_team(seats()[0]);
    score_team(seats()[1]);
    g.hands_played += 1;
    if g.hands_played < option("hands") && seats().all(|seat| seat.points < option("play_to")) {
        g.spades_broken = false;
        for seat in seats() {
            seat.bid = 0;
            seat.is_nil = false;
            seat.tricks = 0;
        }
        move(played(), deck());
        start_hand();
    }
}

fn score_team(one) {
    let team = [one, partner(one)];
    let bid = 0;
    let made = 0;
    let bags = 0;
    for seat in team {
        if seat.bid > 0 {
            bid += seat.bid;
            made += seat.tricks;
        } else {
            if seat.tricks == 0 { award(team, NIL, `${seat} makes nil`); } else { award(team, -NIL, `${seat} fails at nil, and its tricks count only as bags`); }
            bags += seat.tricks;
        }
    }
    let pair = `${team[0]} and ${team[1]}`;
    if made >= bid {
        award(team, 10 * bid, `${pair} make their bid of ${bid}`);
    } else {
        award(team, -10 * bid, `${pair} take ${made} of the ${bid} that they bid`);
    }
    bags += max(0, made - bid);
    award(team, bags, `${pair} take ${bags} over, as bags`);
    award(team, -100 * ((one.bags + bags) / 10), `${pair} reach ten bags`);
    for seat in team {
        seat.bags = (seat.bags + bags) % 10;
    }
}

// "Why this score?" gives the note as the reason for the points that follow it.
fn award(team, points, reason) {
    if points == 0 { return; }
    note(reason);
    for seat in team {
        seat.points += points;
    }
}

fn is_over() {
    hand(game().seat).is_empty
}

fn why_over() {
    "the last trick has been played"
}

fn score(seat) {
    seat.points
}
