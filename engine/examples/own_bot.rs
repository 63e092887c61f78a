// Plays a small game between a bot written here and the built-in search.
use cardwright_engine::{Bot, Error, Item, Options, Pack, Question, Rules, View};

const GAME: &str = r#"
seats = ["north", "south"]
zones.table = { visible = "all" }
zones.pile = { per_seat = true, visible = "all" }
"#;

const COIN: &str = r#"
label = "Coin {worth}"
params.worth = { min = 1, max = 6 }
"#;

const RULES: &str = r#"
fn setup() { fill(table()); }
fn turn(seat) { move(choose(seat, table(), "Take a coin"), pile(seat)); }
fn is_over() { table().is_empty }
fn score(seat) { sum(pile(seat), "worth") }
"#;

/// Always takes the card with the highest `worth`.
struct Greedy;

impl Bot for Greedy {
    fn answer(&mut self, _view: &View, question: &Question) -> Vec<usize> {
        let worth = |position: &usize| match &question.options[*position] {
            Item::Card(card) if let Some(Item::Int(worth)) = card.params.get("worth") => *worth,
            _ => 0,
        };
        (0..question.options.len()).max_by_key(worth).into_iter().collect()
    }
}

fn main() -> Result<(), Error> {
    // `Pack::folder` reads the same layout from disk.
    let files = [
        ("content/coins/game.toml", GAME),
        ("content/coins/cards/coin.toml", COIN),
        ("scripts/coins/rules.rhai", RULES),
    ];
    let rules = Rules::load(&[Pack::from_files("example", files)], "coins", &Options::default())?;
    let mut game = rules.start(7)?;
    while let Some(seat) = game.seat_to_answer() {
        match seat {
            0 => game.answer_with(&mut Greedy)?,
            _ => game.answer(&game.suggestion("search:200")?)?,
        }
    }
    println!("{}", game.log());
    assert_eq!(game.view(0).and_then(|view| view.winners), Some(vec!["north".to_owned()]));
    Ok(())
}
