fn on_play(card) {
    card.power = first(discard(card.owner)).amount;
}
