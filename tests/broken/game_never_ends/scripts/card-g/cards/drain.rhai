fn on_play(card) {
    move(card, hand(card.owner));
}
