//! A program written against the first release's library, which uses every item of its interface.

use std::path::Path;

use cardwright_engine::*;

struct Last;

impl Bot for Last {
    fn answer(&mut self, _view: &View, question: &Question) -> Vec<usize> {
        match &question.groups {
            Some(groups) => groups[groups.len() - 1].clone(),
            None => (question.options.len() - question.min..question.options.len()).collect(),
        }
    }
}

fn describe(item: &Item) -> String {
    match item {
        Item::None => "nothing".to_owned(),
        Item::Bool(flag) => flag.to_string(),
        Item::Int(number) => number.to_string(),
        Item::Text(text) => text.clone(),
        Item::Card(card) => {
            let Card { id, card_type, label, params, values, .. } = &**card;
            format!("{id} {card_type} {label} [{}] [{}]", listed(params), listed(values))
        }
        _ => "something new".to_owned(),
    }
}

fn listed(fields: &Fields) -> String {
    assert!(fields.iter().all(|(name, item)| fields.get(name) == Some(item)));
    fields.iter().map(|(name, item)| format!("{name}={item}")).collect::<Vec<_>>().join(" ")
}

fn play(rules: &Rules, report: &mut Vec<String>) -> Result<(), Error> {
    let mut game: Game = rules.clone().start(7)?;
    let first: View = game.view(game.seat_to_answer().unwrap()).unwrap();
    let Question { prompt, options, min, max, .. } = first.question.clone().unwrap();
    report.push(format!("{:?}: {prompt}, {min} to {max}, {}", rules.seats(), describe(&options[0])));
    report.push(serde_json::to_string(&options[0]).unwrap());
    let mut copy = game.clone();
    copy.answer(&Last.answer(&first, first.question.as_ref().unwrap()))?;
    assert_eq!(game.view(0), Some(first));
    while let Some(seat) = game.seat_to_answer() {
        if seat == 0 { game.answer_with(&mut Last)? } else { game.answer(&game.suggestion("random")?)? }
    }
    let View { seat, turn, on_turn, seats, values, zones, question, winners, .. } = game.view(0).unwrap();
    report.push(format!("{seat} {turn} {on_turn} [{}] {question:?} {winners:?}", listed(&values)));
    for SeatView { name, score, values, .. } in &seats {
        report.push(format!("{name} {score} [{}]", listed(values)));
    }
    for ZoneView { name, owner, cards, .. } in &zones {
        report.push(format!("{name} {owner:?}: {} of {}", cards.iter().flatten().count(), cards.len()));
    }
    report.extend(game.log().lines().last().map(str::to_owned));
    report.extend(
        [game.answer(&[0]).err(), game.suggestion("easy").err(), copy.answer(&[]).err()].map(explain),
    );
    Ok(())
}

fn explain(error: Option<Error>) -> String {
    let place = |fault: &Diagnostic| {
        format!("{:?} {:?} {} {}", fault.file(), fault.line(), fault.is_warning(), fault.message())
    };
    match error {
        Some(Error::Content(faults)) => format!("content: {}", place(&faults[0])),
        Some(Error::Request(_)) => "request".to_owned(),
        Some(Error::Answer(_)) => "answer".to_owned(),
        Some(other) => (&other as &dyn std::error::Error).to_string(),
        None => "no error".to_owned(),
    }
}

/// `pack` is the folder beside this file. `program.txt` has what the first release gave.
pub fn run(pack: &Path) -> Result<String, Error> {
    let (pack, mut report) = (Pack::folder(pack), Vec::new());
    let options = Options::default().set("hand_size", 3).without("steal").seats(2);
    play(&Rules::load(std::slice::from_ref(&pack), "card-g", &options)?, &mut report)?;
    play(&Rules::load(std::slice::from_ref(&pack), "set-junior", &Options::default())?, &mut report)?;
    let broken =
        Pack::from_files("broken", [("content/card-g/cards/bad.toml", "label = \"Bad\"\nwieght = 1")]);
    for game in ["card-g", "nonesuch"] {
        report.push(explain(Rules::load(&[pack.clone(), broken.clone()], game, &options).err()));
    }
    Ok(report.join("\n") + "\n")
}
