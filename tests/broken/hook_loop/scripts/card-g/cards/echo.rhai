fn after_ping(card, event) {
    emit("pong", #{});
}
