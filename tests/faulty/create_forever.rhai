fn on_play(card) {
    loop { create("power_plus", #{}, deck()); }
}
