fn after_paly(card, event) {}
