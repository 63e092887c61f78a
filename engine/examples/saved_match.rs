// A person against a bot: a move, a hint and an undo; then the game is saved, and finished on another thread.
use cardwright_engine::{Match, Options, Pack, Record, Rules};

const GAME: &str = r#"
seats = ["north", "south"]
values.seat = { total = 0 }
"#;

const RULES: &str = r#"
fn setup() {}
fn turn(seat) { seat.total += choose(seat, [1, 2, 3], "Add how many?"); }
fn is_over() { game().turn == 4 }
fn score(seat) { seat.total }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pack =
        Pack::from_files("example", [("content/sums/game.toml", GAME), ("scripts/sums/rules.rhai", RULES)]);
    let rules = Rules::load(&[pack], "sums", &Options::default())?;
    let mut played = Match::start(&rules, 7, vec![rules.agent("human")?, rules.agent("easy")?])?;
    played.answer(0, &[0])?;
    played.run()?;
    played.undo(&[0])?;
    let advice = played.hint(0)?;
    played.answer(0, &advice)?;

    // With `set_store`, this happens at every move.
    let mut saved = Vec::new();
    played.write_record(&mut saved)?;

    let record = Record::read("the example", saved.as_slice())?;
    let rules = record.rules()?;
    let mut resumed =
        Match::resume(record.replay(&rules)?, vec![rules.agent("strong")?, rules.agent("strong")?])?;
    let mut finished =
        std::thread::spawn(move || resumed.run().map(|()| resumed)).join().expect("no panic")?;
    for line in finished.log(Some(0)) {
        println!("{}{}", line.indent(), line.text);
    }
    assert_eq!(finished.game().view(0).map(|view| view.seats[0].score), Some(6));
    Ok(())
}
