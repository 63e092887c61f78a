fn on_play(card) {
    create("power_pluss", #{}, deck());
}
