fn onplay(card) {
    shufle(deck());
}
