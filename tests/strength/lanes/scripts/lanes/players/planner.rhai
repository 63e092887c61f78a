// Spends its energy on the dearest card first, in the lane where that card matters most.
fn answer(seat, prompt, options) {
    let best = "Done";
    let best_worth = -1000;
    for option in options {
        if type_of(option) != "array" { continue; }
        let worth = 100 * option[0].cost + lane_worth(option[0], option[1]);
        if worth > best_worth {
            best = option;
            best_worth = worth;
        }
    }
    best
}

fn lane_worth(card, lane) {
    let waiting = waiting_for(lane);
    let used = lane.len + waiting.len;
    let margin = lead(lane) + sum(waiting, "power");
    let gain = card.power + text_worth(card, lane, used, margin);
    let worth = hold(margin + gain) - hold(margin);
    // The last place in a lane is kept for a late card.
    if used == 3 && game().turn < option("turns") { worth -= 8; }
    worth - used
}

// Power counts most where a lane is close. The rival plays too, so a small lead is not safe.
fn hold(margin) { margin + 3 * max(-2, min(6, margin)) }

// A rough guess at the power that a card's text adds in this lane.
fn text_worth(card, lane, used, margin) {
    let rivals = cards(facing(lane));
    switch card.type {
        "hermit" => if used == 0 { 2 } else { 0 },
        "heckler" => min(1, rivals.len),
        "busker" => 3 - used,
        "gatecrasher" => if margin + card.power < 0 { 3 } else { 0 },
        "copycat" | "chimney_sweep" => rivals.len,
        "drummer" | "paper_dragon" => used,
        "rat_catcher" => if rivals.some(|c| c.cost <= 1) { 2 } else { 0 },
        "shusher" => if rivals.some(|c| "steady" in c.tags) { 2 } else { 0 },
        "bailiff" => sum(lowest(rivals, "power"), "power"),
        _ => 0,
    }
}
