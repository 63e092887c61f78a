fn on_play(card) {
    note(“drained”);
}
