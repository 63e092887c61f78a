const FEATURES = [[1, 2, 3], ["red", "green", "purple"], ["filled", "shaded", "open"], ["oval", "diamond", "squiggle"]];

fn ask_for_set(seat) {
    let found = choose_group(seat, table(), set_size(), "is_set", "Find an ultraset");
    if found != () { note(pairs_in(found)); }
    found
}

fn pairs_in(cards) {
    for order in [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]] {
        let c = order.map(|place| cards[place]);
        if same_third(c[0].params.values(), c[1].params.values(), c[2].params.values(), c[3].params.values()) {
            return `${c[0]} with ${c[1]}, and ${c[2]} with ${c[3]}, both need the card that is ${third(c[0], c[1])}`;
        }
    }
}

// The features of the card that makes a set with these two. Its label would read as if it had been seen.
fn third(a, b) {
    let words = "";
    for (name, place) in ["number", "color", "shading", "shape"] {
        let word = a.params[name];
        if word != b.params[name] {
            word = FEATURES[place].find(|other| other != a.params[name] && other != b.params[name]);
        }
        words += if place == 0 { `${word}` } else { `, ${word}` };
    }
    words
}
