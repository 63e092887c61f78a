fn draft() {
    for pick in 0..2 * option("hand_size") {
        let seat = picker(pick);
        deal(deck(), market(), option("market_size") - market().len);
        move(choose(seat, market(), "Pick a card for your hand"), hand(seat));
    }
    move(market(), deck());
    let rival = last(seats());
    rival.bonus += option("head_start");
}
