fn on_play(card) {
    shuffle(hand(card));
}
