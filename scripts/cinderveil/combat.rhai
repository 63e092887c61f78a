// Attacking and blocking.

// Gives true if the seat attacked.
fn combat(seat) {
    let foe = seat.opponent;
    let ready = creatures_of(seat).filter(|creature| can_attack(creature));
    let attackers = choose_many(seat, ready, 0..=ready.len, "Attack with which?");
    if attackers.is_empty { return false; }
    for attacker in attackers {
        attacker.attacking = true;
        attacker.tapped = "watchful" !in attacker.tags;
        announce(attacker, "attacks");
    }
    run_stack(foe);

    let untapped = creatures_of(foe).filter(|creature| !creature.tapped);
    let blocks = choose_pairs(foe, untapped, |blocker| blockable(blocker), "Block how?");
    for block in blocks {
        let blocker = block[0];
        blocker.blocking = block[1];
    }
    for player in [seat, foe] {
        while respond(player) { run_stack(player.opponent); }
    }

    // An attacker stays blocked even if its blockers are gone.
    let blocked = blocks.map(|block| block[1]);
    for attacker in attackers_of(seat) { strike(attacker, attacker in blocked); }
    for creature in creatures() {
        creature.attacking = false;
        creature.blocking = ();
    }
    run_stack(seat);
    true
}

fn can_attack(creature) {
    !creature.tapped && (!creature.is_new || "hasty" in creature.tags)
}

fn attackers_of(seat) {
    cards(field(seat)).filter(|card| card.attacking)
}

fn can_block(blocker, attacker) {
    "soaring" !in attacker.tags || "soaring" in blocker.tags || "reaching" in blocker.tags
}

fn blockable(blocker) {
    attackers_of(blocker.owner.opponent).filter(|attacker| can_block(blocker, attacker))
}

// The attacker deals each blocker in turn just enough to kill it.
fn strike(attacker, is_blocked) {
    let foe = attacker.owner.opponent;
    let left = current(attacker, "might");
    for blocker in cards(field(foe)).filter(|card| card.blocking == attacker) {
        let dealt = min(left, current(blocker, "grit") - blocker.damage);
        hurt(blocker, dealt);
        hurt(attacker, current(blocker, "might"));
        left -= dealt;
    }
    if left > 0 && (!is_blocked || "crushing" in attacker.tags) {
        note(`${attacker} hits ${foe}`);
        hurt(foe, left);
    }
}
