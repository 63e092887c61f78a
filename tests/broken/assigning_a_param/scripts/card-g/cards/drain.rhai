fn on_play(card) {
    card.amount = 5;
}
