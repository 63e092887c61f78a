fn on_play(card) {
    loop { emit("echo", #{ cards: cards(deck()) }); }
}
