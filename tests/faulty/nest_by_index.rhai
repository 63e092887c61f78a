fn on_play(card) {
    let a = [[]]; loop { let b = [0]; b[0] = a.pop(); a.push(b); }
}
