fn on_play(card) {
    let s = "x"; for i in 0..20 { s += s; } loop { s.contains("xy"); }
}
