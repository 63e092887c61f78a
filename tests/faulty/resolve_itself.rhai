fn on_play(card) {
    resolve(card);
}
