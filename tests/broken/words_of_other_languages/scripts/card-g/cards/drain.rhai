fn on_play(card) {
    if card.power > 0 and true {}
}
