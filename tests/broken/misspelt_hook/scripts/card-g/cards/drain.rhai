fn on_paly(card) {}
