fn on_play(card) {
    if false { destory(card); }
}
