fn on_play(card) {
    generate(deck(), 9000000000000);
}
