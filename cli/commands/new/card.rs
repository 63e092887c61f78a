//! `new card`.

use cardwright_core::content::bundle::{Bundle, Role};
use cardwright_core::content::definition::{Definition, ZoneKind};
use cardwright_core::observe::event::Event;
use cardwright_core::observe::view::plain_item;
use cardwright_core::rules::Ruleset;
use cardwright_engine::{Item, Pack, Visibility};
use cardwright_lab::scenario;
use toml_edit::DocumentMut;

use super::files::{title, write_all};
use crate::args::{Bots, Sources};
use crate::failure::{Done, Failure};
use crate::scaffold::require_id;
use crate::workspace::load;
use crate::{output, scenarios};

pub fn card(game: &str, id: &str, sources: &Sources) -> Done {
    require_id(id, "a card type")?;
    let mut packs = sources.packs()?;
    let rules = load(&packs, game)?;
    if rules.definition.type_named(id).is_some() {
        return Err(Failure::Usage(format!("{game} already has a card type `{id}`, so nothing was written")));
    }
    // A file at the same path would replace that of an earlier pack.
    if rules.bundle.parts(Role::CardScript).iter().any(|part| part.name == id)
        || scenarios::named(&packs, game, id).is_ok()
    {
        return Err(Failure::Usage(format!(
            "{game} already has a script or a scenario `{id}`, so nothing was written"
        )));
    }
    let (toml, script, given_params) = if needs_common_params(&rules.definition) {
        like_the_others(&rules, id)
    } else {
        with_an_amount(&rules, id)
    };
    let mut files = vec![
        (format!("content/{game}/cards/{id}.toml"), toml.into_bytes()),
        (format!("scripts/{game}/cards/{id}.rhai"), script.into_bytes()),
    ];
    packs.push(Pack::from_files("new", files.clone()));
    let path = format!("content/{game}/tests/{id}.toml");
    let scenario = scenario_for(
        &packs,
        &load(&packs, game)?,
        &path,
        id,
        &format!("[{{ type = \"{id}\"{given_params} }}]"),
    );
    files.extend(scenario.map(|text| (path, text.into())));
    write_all(&files, game, &sources.home(game), sources)?;
    if rules.decks.is_empty() || rules.program.uses("fill") {
        return Ok(());
    }
    output::say(format!("\nTo get it into a game, add `2 {id}` to a list in content/{game}/decks/."))
}

/// Whether the rules may count on every card having certain params, as a suit and a rank.
fn needs_common_params(definition: &Definition) -> bool {
    let Some(first) = definition.types.first() else { return false };
    first.params.iter().any(|param| definition.types.iter().all(|other| other.slot(param.name).is_some()))
}

fn with_an_amount(rules: &Ruleset, id: &str) -> (String, String, String) {
    let definition = &rules.definition;
    let counter =
        definition.card_values.iter().find(|field| matches!(plain_item(rules, field.start), Item::Int(_)));
    let (about, effect) = match counter.map(|field| definition.strings.get(field.name)) {
        Some(value) => {
            (format!("Has {{amount}} {value} once played."), format!("card.{value} = card.amount;"))
        }
        None => ("Does nothing yet.".to_owned(), "note(`${card} does nothing yet`);".to_owned()),
    };
    let toml =
        include_str!("../../templates/card.toml").replace("TITLE", &title(id)).replace("ABOUT", &about);
    (
        toml,
        format!("// Runs when this card is played.\nfn on_play(card) {{\n    {effect}\n}}\n"),
        ", amount = 2".to_owned(),
    )
}

fn like_the_others(rules: &Ruleset, id: &str) -> (String, String, String) {
    let (model, texts) = (&rules.definition.types.raw[0], &rules.definition.strings);
    let source = |bundle: &Bundle, role| {
        bundle.parts(role).iter().find(|part| part.name == model.id).map(|part| part.file.source.text.clone())
    };
    let mut toml = DocumentMut::new();
    toml["label"] = title(id).into();
    toml["about"] = "Plays like any other card, for now.".into();
    if !model.tags.is_empty() {
        toml["tags"] =
            toml_edit::value(toml_edit::Array::from_iter(model.tags.iter().map(|&tag| texts.string(tag))));
    }
    toml["params"] = toml_edit::table();
    let item = |value| match plain_item(rules, value) {
        Item::Int(number) => toml_edit::value(number),
        Item::Bool(flag) => toml_edit::value(flag),
        other => toml_edit::value(other.to_string()),
    };
    for param in &model.params {
        toml["params"][&*texts.get(param.name)] = item(param.domain.nth(0));
    }
    let model_file = source(&rules.bundle, Role::Card).and_then(|text| text.parse::<DocumentMut>().ok());
    let values = match model_file.as_ref().and_then(|file| file.get("values")?.as_table_like()) {
        Some(values) => toml_edit::Table::from_iter(values.iter().map(|(name, start)| (name, start.clone()))),
        // A row of a sheet can only give other starts to the game's values.
        None => (model.values.iter().zip(&rules.definition.card_values))
            .filter(|(own, usual)| own.start != usual.start)
            .map(|(own, _)| (texts.string(own.name), item(own.start)))
            .collect(),
    };
    if !values.is_empty() {
        toml["values"] = values.into();
    }
    let script = source(&rules.bundle, Role::CardScript)
        .unwrap_or_else(|| "// Its hooks go here, such as `fn on_play(card) { ... }`.\n".to_owned());
    (toml.to_string(), script, String::new())
}

/// A scenario that passes now: the card played from a hand if the game allows that, else only laid out.
fn scenario_for(
    packs: &[Pack],
    rules: &std::rc::Rc<Ruleset>,
    path: &str,
    id: &str,
    cards: &str,
) -> Option<String> {
    let definition = &rules.definition;
    let outcome = |text: &str| {
        let packs = [packs, &[Pack::from_files("new", [(path, text)])]].concat();
        let played = scenario::find(&packs, &definition.id).into_iter().find(|found| found.name == id)?.play(
            rules,
            &Bots::default().registry(None),
            None,
        );
        played.diagnostics.is_empty().then_some(played.events)
    };
    let (seat, about) = (&rules.seat_names()[0], format!("about = \"What {} does\"\n", title(id)));
    if let Some(hand) = definition.zones.iter().find(|zone| zone.visible == Visibility::Owner) {
        let text = format!(
            "{about}answers = [1]  # a position, or a label in quotes\nturns = 1\n\n[given]\n{seat}.{} = {cards}\n",
            hand.name
        );
        if let Some(Event::State { scores, .. }) =
            outcome(&text).into_iter().flatten().rfind(|event| matches!(event, Event::State { .. }))
        {
            let expected: String =
                scores.iter().map(|(seat, score)| format!("{seat}.score = {score}\n")).collect();
            return Some(format!("{text}\n[expect]\n{seat}.{} = 0\n{expected}", hand.name));
        }
    }
    let in_zone = |zone: &ZoneKind| {
        let place = if zone.per_seat { format!("{seat}.{}", zone.name) } else { zone.name.clone() };
        Some(format!("{about}turns = 0\n\n[given]\n{place} = {cards}\n\n[expect]\n{place} = {cards}\n"))
            .filter(|text| outcome(text).is_some())
    };
    definition.zones.iter().find_map(in_zone)
}
