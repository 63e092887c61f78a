fn on_play(card) {
    let model = choose(card.owner, field(card.owner), "Copy which?");
    if model != () { copy(model, field(card.owner)); }
}
