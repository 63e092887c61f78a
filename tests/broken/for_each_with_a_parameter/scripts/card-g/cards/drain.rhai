fn on_play(card) {
    cards(card.zone).for_each(|other| other.power += 1);
}
