fn on_play(card) {
    loop { choose(card.owner, [1, 2], "Again?"); }
}
