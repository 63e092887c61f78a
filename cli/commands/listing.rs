//! `games` and `cards`.

use cardwright_core::base::wording::{plural, sanitize, series};
use cardwright_core::content::bundle::{self, Role};
use cardwright_core::content::definition::Domain;
use cardwright_core::observe::view::plain_item;
use cardwright_engine::{Error, GameInfo, Item, Options, Rules};
use cardwright_table::messages::Game;
use serde_json::{Value as Json, json};

use crate::args::{Cards, Games};
use crate::failure::{Done, Failure};
use crate::output::{self, BOLD, DIM, paint};
use crate::workspace::load;

pub fn games(args: &Games) -> Done {
    let packs = args.sources.packs()?;
    let (mut described, mut diagnostics) = (Vec::new(), Vec::new());
    for game in Rules::games(&packs) {
        match Rules::load(&packs, &game, &Options::default()) {
            Ok(rules) if args.json => described.push(Game::of(rules.info())),
            Ok(rules) => output::say(game_text(rules.info()))?,
            Err(Error::Content(found)) => {
                if !args.json {
                    output::say(format!("{}  {}\n", paint(BOLD, &game), paint(output::BAD, "has faults")))?;
                }
                let new: Vec<_> = found.into_iter().filter(|error| !diagnostics.contains(error)).collect();
                diagnostics.extend(new);
            }
            Err(other) => return Err(other.into()),
        }
    }
    if args.json {
        output::json(&json!({ "games": described }))?;
    }
    if diagnostics.is_empty() { Ok(()) } else { Err(Failure::Content(diagnostics)) }
}

fn game_text(info: &GameInfo) -> String {
    let (least, most) = (info.min_seats, info.seats.len());
    let seats = if least == most { plural(most, "seat") } else { format!("{least} to {most} seats") };
    let mut text = format!("{}  {}\n", paint(BOLD, &info.id), paint(DIM, &format!("{}, {seats}", info.name)));
    text.extend((!info.about.is_empty()).then(|| format!("  {}\n", sanitize(&info.about))));
    if !info.decks.is_empty() {
        let setting = sanitize(&format!("--decks {}", info.usual_decks.join(","))).into_owned();
        text += &format!(
            "    {setting:24} {}\n",
            paint(DIM, &format!("A deck for each seat ({})", info.decks.join(", ")))
        );
    }
    if !info.scripted_players.is_empty() {
        let about = format!("Its own players: {}", info.scripted_players.join(", "));
        text += &format!("    {:24} {}\n", "--players", paint(DIM, &about));
    }
    for option in &info.options {
        let allowed = match (option.min, option.max) {
            _ if !option.one_of.is_empty() => {
                format!(" ({})", option.one_of.iter().map(Item::to_string).collect::<Vec<_>>().join(", "))
            }
            (Some(min), Some(max)) => format!(" ({min} to {max})"),
            (Some(min), None) => format!(" ({min} or more)"),
            (None, Some(max)) => format!(" (at most {max})"),
            (None, None) => String::new(),
        };
        let setting = sanitize(&format!("--set {}={}", option.name, option.default)).into_owned();
        text += &format!("    {setting:24} {}\n", paint(DIM, &format!("{}{allowed}", option.about)));
    }
    text
}

pub fn cards(args: &Cards) -> Done {
    let rules = load(&args.listing.sources.packs()?, &args.game)?;
    output::diagnostics(&rules.warnings);
    let (texts, roles) = (
        &rules.definition.strings,
        [Role::Card, Role::Sheet, Role::CardScript, Role::Art].map(|role| rules.bundle.parts(role)),
    );
    let file = |part: &bundle::Part| {
        let hidden = part
            .file
            .replaces
            .iter()
            .map(|pack| format!("the one from: {pack}"))
            .chain(part.inherited.iter().map(|path| (*path).to_owned()));
        let replaces: Vec<String> = hidden.collect();
        let replaced = if replaces.is_empty() {
            String::new()
        } else {
            format!("; replaces {}", series(&replaces, "and"))
        };
        let line = format!(
            "    {}\n",
            paint(DIM, &format!("{} ({}{replaced})", part.file.source.name, part.file.pack))
        );
        (
            json!({ "path": part.path, "pack": part.file.pack, "replaces": part.file.replaces, "overrides": part.inherited }),
            line,
        )
    };
    let (mut described, mut text, (pictures, _)) = (Vec::new(), String::new(), rules.bundle.pictures());
    for card_type in &rules.definition.types {
        let script = card_type.script.as_ref().map_or(&card_type.id, |(name, _)| name);
        let sheet = card_type.path.rsplit('/').next().unwrap_or_default();
        let own = roles.iter().zip([card_type.id.as_str(), sheet, script, &card_type.id]).filter_map(
            |(parts, name)| parts.binary_search_by(|part| part.name.cmp(name)).ok().map(|at| &parts[at]),
        );
        let picture = pictures.get(&card_type.id).map(|picture| {
            let described =
                json!({ "path": picture.path, "pack": picture.pack_name(), "replaces": [], "overrides": [] });
            (
                described,
                format!("    {}\n", paint(DIM, &format!("{} ({})", picture.name(), picture.pack_name()))),
            )
        });
        let (files, lines): (Vec<Json>, String) = own.map(file).chain(picture).unzip();
        let placeholder = |name: &str| format!("{{{name}}}");
        let label = card_type.label.fill(placeholder);
        let about: String =
            card_type.about.spans(|name, _| placeholder(name)).into_iter().map(|span| span.text).collect();
        let params = card_type.params.iter().map(|param| match &param.domain {
            Domain::Range(min, max) => (
                (texts.string(param.name), json!({ "min": min, "max": max })),
                format!("; {} {min} to {max}", texts.get(param.name)),
            ),
            Domain::List(values) => {
                let items: Vec<_> = values.iter().map(|&value| plain_item(&rules, value)).collect();
                let listed = items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                ((texts.string(param.name), json!(items)), format!("; {} {listed}", texts.get(param.name)))
            }
        });
        let (params, listed): (serde_json::Map<String, Json>, String) = params.unzip();
        text += &format!(
            "{}  {}\n",
            paint(BOLD, &card_type.id),
            sanitize(&format!("\"{label}\"; weight {}{listed}", card_type.weight))
        );
        text.extend((!about.is_empty()).then(|| format!("    {}\n", sanitize(&about))));
        text += &lines;
        let pack = files[0]["pack"].clone();
        described.push(json!({ "type": card_type.id, "label": label, "about": about, "weight": card_type.weight, "params": params, "pack": pack, "files": files }));
    }
    let (rules_files, lines): (Vec<Json>, String) = [Role::Game, Role::Rules, Role::Deck]
        .iter()
        .flat_map(|&role| rules.bundle.parts(role))
        .map(|part| file(&part))
        .unzip();
    if args.listing.json {
        return output::json(&json!({ "game": args.game, "cards": described, "rules": rules_files }));
    }
    output::write(&format!("{text}\nThe rules:\n{lines}"))
}
