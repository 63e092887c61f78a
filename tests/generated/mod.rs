//! Writes random scripts from `grammar.txt`. Most of them run, and some fail.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cardwright_core::base::rng::Rng;
use cardwright_engine::Pack;

use crate::support::lab;

static GRAMMAR: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (mut grammar, mut symbol) = (BTreeMap::<&str, Vec<&str>>::new(), "");
    for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix("  ") {
            Some(form) => grammar.entry(symbol).or_default().push(form),
            None => symbol = line,
        }
    }
    grammar
});

const SHARED: &str = r#"
const LIMIT = 4;
const WORD = "word";
const TABLE = [5, 0, 2];
const PRICES = #{ gold: 6, a: 1 };
const SIZES = 1..=2;
fn is_big(x) { x > 2 }
fn nothing(x) {}
fn changed(items) { items.push(0); items[0] = 9; items }
fn down(n) { if n <= 0 { 0 } else { [n].map(|x| down(x - 1))[0] + 1 } }
fn halved(n) { (n.to_float() / 2.0).to_int() }
fn halved_pick(me, items) { me.bonus += 1; deal(deck(), table(), 1); halved(choose(me, items, "?") ?? 3) + (0.5).to_int() }
"#;

const VARIABLES: &str = r#"let me = game().seat; let b = 0; let s = "ab"; let v = (); let ys = [2, 2, 1]; let ws = ["b"];
    let grid = [[1], []]; let m = #{ b: 2, a: 1 }; let cs = cards(table());"#;

const CARD: &str = r#"
fn on_play(card) {
    let a = 1; let xs = [4, 1]; VARIABLES
    <DEED>
    <DEED>
    <DEED>
    say([a, b, s, v, xs, ys, ws, grid, m, cs]);
}
fn before_ping(card, event) { event.n += 1; event.cards.push(card); if event.n > 3 { cancel(event); } }
fn modify_power(card, target, value) { if target != card { value + card.power % 2 } }
fn own(a, xs) { xs.push(a); if a > 2 { return xs.len; } xs[0] }
"#;

const RULES: &str = r#"
fn setup() {
    fill(deck());
    deal(deck(), table(), 3);
    for seat in seats() { deal(deck(), hand(seat), 1); put("a", hand(seat)); put("a", board(seat)); }
}
fn turn(seat) {
    let card = put("a", hand(seat));
    play(card, board(seat));
    let a = 2; let xs = []; VARIABLES
    <DEED>
    say([a, b, s, v, xs, ys, ws, grid, m, cs]);
}
fn is_over() { game().turn == 2 }
fn is_even(cards) { cards.reduce(|total, card| total + (card.n ?? 0), 0) % 2 == 0 }
fn own(a, xs) { a + xs.len }
fn common(a, xs) { xs.reverse(); a - xs.len }
fn nothing_shared() {}
fn sign(n) { n + 100 }
"#;

struct Author {
    rng: Rng,
    most_depth: usize,
    /// One symbol in this many is a slip.
    care: usize,
}

impl Author {
    fn write(&mut self, pattern: &str, depth: usize) -> String {
        let symbol_at = |(at, _): (usize, &str)| {
            let (symbol, rest) = pattern[at + 1..].split_once('>')?;
            Some((&pattern[..at], symbol, GRAMMAR.get(symbol)?, rest))
        };
        let Some((before, symbol, forms, rest)) = pattern.match_indices('<').find_map(symbol_at) else {
            return pattern.to_owned();
        };
        let is_value =
            ["INT", "INTS", "TEXT", "TEST", "MAP", "HAND", "CARD", "ZONE", "ANY"].contains(&symbol);
        let forms = if is_value && self.rng.below(self.care) == 0 { &GRAMMAR["SLIP"] } else { forms };
        let form = forms[self.rng.below(if depth > self.most_depth { 2 } else { forms.len() })];
        format!("{before}{}{}", self.write(form, depth + 1), self.write(rest, depth))
    }
}

/// A lab game, and its two scripts to read if it misbehaves.
pub fn game(seed: u64) -> ([Pack; 2], String) {
    let mut rng = Rng::new(seed);
    let (most_depth, care) = (1 + rng.below(4), [15, 100, 1000][rng.below(3)]);
    let mut author = Author { rng, most_depth, care };
    let [card, rules] =
        [CARD, RULES].map(|file| author.write(&file.replace("VARIABLES", VARIABLES), 0) + SHARED);
    (lab(&rules, &[("a", "tags = [\"plain\"]", &card)]), format!("{card}\n{rules}"))
}
