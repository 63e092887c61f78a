fn after_play(card) {}
