fn can_play(card) {
    if card.amount > 9 { return false; }
}
