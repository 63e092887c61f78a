fn on_play(card) {
    card.power = 1
    card.damage = 1;
}
