fn on_play(card) {
    emit("ping", #{});
}

fn after_pong(card, event) {
    emit("ping", #{});
}
