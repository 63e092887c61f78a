fn on_play(card) {
    card.zone.cards().filter(|other| other != card);
}
