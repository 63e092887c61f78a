fn on_play(card) {
    loop { note("again"); }
}
