fn on_play(card) {
    move(card);
}
