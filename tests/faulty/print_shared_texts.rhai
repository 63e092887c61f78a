fn on_play(card) {
    let s = "x"; for i in 0..20 { s += s; } let a = []; a.pad(500, s); note(`${a}`);
}
