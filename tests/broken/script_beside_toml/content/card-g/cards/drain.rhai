fn on_play(card) {}
