fn modify_powr(card, target, value) {}
