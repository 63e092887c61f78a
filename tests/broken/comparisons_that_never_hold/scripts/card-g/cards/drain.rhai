fn after_move(card, event) {
    if event.to == "board" { card.power += 1; }
    if discard(game().seat) == [] { card.power += 1; }
    if event.card.type == "power-plus" { card.power += 1; }
    if "bost" in event.card.tags { card.power += 1; }
    if event.card.tags.contains("atack") { card.power += 1; }
    if event.card.params.mode == "choosen" { card.power += 1; }
}
