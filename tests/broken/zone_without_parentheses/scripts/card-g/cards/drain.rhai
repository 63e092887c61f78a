fn on_play(card) {
    shuffle(deck);
}
