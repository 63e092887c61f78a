fn can_play(card) {
    card.power = 1;
    true
}
