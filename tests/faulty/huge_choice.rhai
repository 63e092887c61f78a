fn on_play(card) {
    choose(card.owner, 0..2000000000, "Which?");
}
