fn sail(seat, times) {
    seat.actions += times;
    seat.coins += times;
}

fn on_play(card) {
    let me = card.owner;
    sail(me, 1);
    // It is counted, since an Echo Bell plays one Ferry twice.
    me.sailings += 1;
    move(card, berth(me));
}

fn before_turn(card, event) {
    let seat = event.seat;
    if card in berth(seat) {
        sail(seat, seat.sailings);
        seat.sailings = 0;
        move(card, table(seat));
    }
}
