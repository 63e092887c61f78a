fn on_play(card) {
    let a = []; for i in 0..200 { a.push(i); } a.sort(|x, y| random(-1, 1));
}
