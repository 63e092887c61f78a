fn on_play(card) {
    if hand(card.owner) > 0 { card.power = 1; }
}
