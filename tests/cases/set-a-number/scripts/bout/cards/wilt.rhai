fn on_play(card) {
    for seat in seats() {
        for unit in field(seat) { buff(unit, "might", #{ set: 1 }); }
    }
}
