//! One print run: its cards, their distinct faces, and what is wrong with them.

use std::collections::{BTreeMap, BTreeSet};

use cardwright_engine::internal::{Ruleset, ruleset_of};
use cardwright_engine::{Appearance, Card, Diagnostic, Rules};
use indexmap::{IndexMap, IndexSet};
use resvg::usvg::Tree;

use super::artwork::{self, Artwork};
use super::selection::{self, identity};
use crate::args::{Choice, Setup};
use crate::art::fonts::Fonts;
use crate::art::picture::Picture;
use crate::art::svg::{self, Art, Drawing, Format, LEGIBLE_POINTS};
use crate::art::typeset::Fit;
use crate::art::vector::Parser;
use crate::failure::{Done, Failure};
use crate::output;
use crate::text::{plural, series};
use crate::workspace::fresh_seed;

/// How many of a type's faces `check` sets.
const CHECKED_FACES: u64 = 16;
const MAX_NAMED: usize = 12;

pub struct Run<'a> {
    pub game: String,
    /// The game's name, with the seed if that chose the cards.
    pub title: String,
    pub format: Format,
    pub fonts: &'a Fonts<'a>,
    pub artwork: Artwork,
    pub faces: Vec<Face>,
    /// Each card, by the number of its face.
    pub cards: Vec<usize>,
    parser: Parser,
}

pub struct Face {
    pub card: Card,
    pub look: Appearance,
}

impl Run<'_> {
    /// Gets a run ready, shows its warnings, and gives it to `write`.
    pub fn with(setup: &Setup, choice: &Choice, format: Format, write: impl FnOnce(&Run) -> Done) -> Done {
        let (loaded, seed) = (setup.load()?, setup.seed.unwrap_or_else(fresh_seed));
        let (rules, mut faults) = (ruleset_of(&loaded), Vec::new());
        let selection = selection::select(setup, &loaded, choice, seed)?;
        if selection.cards.is_empty() {
            let reason = choice
                .since
                .as_ref()
                .map_or("there is no card".to_owned(), |since| format!("no card has changed since {since}"));
            return output::say(output::plain(&format!("{reason}, so nothing was written")));
        }
        let (mut faces, mut cards) = (IndexMap::new(), Vec::new());
        for (card, count) in &selection.cards {
            let entry = faces.entry(format!("{} {}", identity(card), card.label));
            cards.extend(std::iter::repeat_n(entry.index(), *count));
            entry.or_insert_with(|| Face::of(&loaded, &rules.as_printed(card)));
        }
        let font_files = artwork::fonts(&rules, &mut faults);
        let fonts = Fonts::new(&font_files);
        let (parser, game) = (Parser::new(&fonts), rules.definition.name.clone());
        let types: BTreeSet<&str> = faces.values().map(|face| face.card.card_type.as_str()).collect();
        let artwork = Artwork::load(&rules, |id| types.contains(id), &parser, &mut faults);
        if faults.iter().any(|fault| !fault.is_warning()) {
            return Err(Failure::Content(faults));
        }
        let title = if selection.is_generated { format!("{game}, seed {seed}") } else { game.clone() };
        let faces = faces.into_values().collect();
        let run = Run { game, title, format, fonts: &fonts, artwork, faces, cards, parser };
        let drawings: Vec<Drawing> = run.faces.iter().map(|face| run.draw(Some(face), Art::At(""))).collect();
        faults.extend(misfits(&rules, run.faces.iter().zip(&drawings)));
        faults.extend(missing_letters(&rules, run.faces.iter().zip(&drawings)));
        output::faults(&faults);
        let unnamed = Vec::from_iter(run.draw(None, Art::At("")).missing.iter().map(char::to_string));
        if !unnamed.is_empty() {
            output::warning(&format!("no font has these letters of the game's name: {}", named(&unnamed)));
        }
        if !selection.left_out.is_empty() {
            let count = plural(selection.left_out.len(), "card type");
            let source = if choice.deck.is_some() { "no deck list has" } else { "this setup does not make" };
            output::warning(&format!(
                "left out {count} that {source}: {}\n--all adds them",
                named(&selection.left_out)
            ));
        }
        write(&run)
    }

    /// A face's art or, with `None`, the back's.
    pub fn picture(&self, face: Option<&Face>) -> Option<&Picture> {
        face.map_or(self.artwork.back.as_ref(), |face| self.artwork.pictures.get(&face.card.card_type))
    }

    /// `art` is how it refers to its picture, if it has one.
    pub fn draw(&self, face: Option<&Face>, art: Art) -> Drawing {
        let art = self.picture(face).map(|_| art);
        match face {
            Some(Face { card, look }) => svg::face(look, &card.label, art, self.format, self.fonts),
            None => svg::back(&self.game, art, self.format, self.fonts),
        }
    }

    pub fn tree(&self, face: Option<&Face>) -> Done<Tree> {
        self.parse(&self.draw(face, Art::At("art")).svg.0, self.picture(face))
    }

    pub fn parse(&self, svg: &str, picture: Option<&Picture>) -> Done<Tree> {
        let tree = self.parser.drawing(svg, picture.map(|picture| &picture.image));
        tree.map_err(|error| Failure::Usage(format!("cannot draw a card: {error}")))
    }
}

impl Face {
    fn of(rules: &Rules, card: &Card) -> Self {
        Self { card: card.clone(), look: rules.appearance(card) }
    }
}

/// Faulty pictures and fonts, and texts that do not fit a poker card.
pub fn check(loaded: &Rules) -> Vec<Diagnostic> {
    let (rules, mut faults) = (ruleset_of(loaded), Vec::new());
    let font_files = artwork::fonts(&rules, &mut faults);
    let fonts = Fonts::new(&font_files);
    let artwork = Artwork::load(&rules, |_| true, &Parser::new(&fonts), &mut faults);
    for card_type in &rules.definition.types {
        let art = artwork.pictures.get(&card_type.id).map(|_| Art::At(""));
        let faces: Vec<Face> =
            selection::faces(&rules, card_type, CHECKED_FACES).map(|card| Face::of(loaded, &card)).collect();
        let draw = |face: &Face| svg::face(&face.look, &face.card.label, art, Format::default(), &fonts);
        faults.extend(misfits(&rules, faces.iter().zip(&Vec::from_iter(faces.iter().map(draw)))));
    }
    faults
}

/// One warning for each text of a type.
fn misfits<'a>(rules: &Ruleset, drawn: impl Iterator<Item = (&'a Face, &'a Drawing)>) -> Vec<Diagnostic> {
    let mut warnings = BTreeMap::new();
    for (Face { card, .. }, drawing) in drawn {
        let Some(card_type) = rules.definition.type_named(&card.card_type) else { continue };
        let card_type = &rules.definition.types[card_type];
        for &(what, fit) in &drawing.misfits {
            let place = card_type.about.place.as_ref().filter(|_| what == "text").unwrap_or(&card_type.place);
            let label = output::fitted(&card.label, 40);
            let message = format!(
                "the {what} of \"{}\" (`{}`) does not fit on the card at {LEGIBLE_POINTS} pt",
                label.trim_end(),
                card.card_type
            );
            let outcome = match fit {
                Fit::Small(share) => format!(
                    "it is printed whole, at {:.1} pt",
                    (share * LEGIBLE_POINTS * 10.0).floor() / 10.0
                ),
                _ => "its end is cut off in print".to_owned(),
            };
            warnings
                .entry((&card.card_type, what))
                .or_insert_with(|| place.warning(message).with_note(outcome));
        }
    }
    warnings.into_values().collect()
}

fn missing_letters<'a>(
    rules: &Ruleset,
    drawn: impl Iterator<Item = (&'a Face, &'a Drawing)>,
) -> Vec<Diagnostic> {
    let mut lacking = IndexMap::<&str, (&str, IndexSet<String>)>::new();
    for (Face { card, .. }, drawing) in drawn.filter(|(_, drawing)| !drawing.missing.is_empty()) {
        let (_, letters) = lacking.entry(&card.card_type).or_insert((&card.label, IndexSet::new()));
        letters.extend(drawing.missing.iter().map(char::to_string));
    }
    let game = &rules.definition;
    let warn = |(id, (label, letters)): (&str, (&str, IndexSet<String>))| {
        let message =
            format!("no font has these letters of \"{label}\" (`{id}`): {}", named(&Vec::from_iter(letters)));
        let advice = format!(
            "copy a font that has them, such as one of the Noto family, into content/{}/fonts/",
            game.id
        );
        Some(game.types[game.type_named(id)?].place.warning(message).with_note(advice))
    };
    lacking.into_iter().filter_map(warn).collect()
}

fn named(names: &[String]) -> String {
    let more = (names.len() > MAX_NAMED).then(|| format!("{} more", names.len() - MAX_NAMED));
    series(&Vec::from_iter(names.iter().take(MAX_NAMED).cloned().chain(more)), "and")
}
