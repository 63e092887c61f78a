fn on_play(card) {
    move(card, card.owner.discard);
}
