fn after_turn(card, event) {}
