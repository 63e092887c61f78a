fn on_play(card) {
    switch card.owner { "player" => card.power = 1, _ => card.power = 2 }
}
