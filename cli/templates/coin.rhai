fn on_play(card) {
    let played = cards(card.zone);
    let is_pair = played.len > 1 && played[-2].params.worth == card.worth;
    card.points = if is_pair { 2 * card.worth } else { card.worth };
}
