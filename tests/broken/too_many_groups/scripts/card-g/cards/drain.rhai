fn on_play(card) {
    fill(deck()); fill(deck()); has_group(deck(), 9, "any");
}
