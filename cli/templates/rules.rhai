const HAND_SIZE = 3;

fn setup() {
    generate(deck(), option("deck_size"));
    for seat in seats() {
        deal(deck(), hand(seat), HAND_SIZE);
    }
}

fn turn(seat) {
    let card = choose(seat, playable(hand(seat)), "Play a card");
    if card != () {
        play(card, board(seat));
    }
    deal(deck(), hand(seat), 1);
}

fn is_over() {
    deck().is_empty
}

fn score(seat) {
    sum(board(seat), "points")
}
