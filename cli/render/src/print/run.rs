//! One print run: its cards, their distinct faces, and what is wrong with them.

use std::collections::{BTreeMap, BTreeSet};

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::wording::{fitted, series};
use cardwright_core::content::definition::CardType;
use cardwright_core::observe::appearance::Appearance;
use cardwright_core::observe::view::Card;
use cardwright_core::rules::Ruleset;
use indexmap::{IndexMap, IndexSet};
use resvg::usvg::Tree;

use super::artwork::{self, Artwork};
use super::error::Error;
use crate::fonts::Fonts;
use crate::picture::Picture;
use crate::svg::{self, Art, Drawing, Format, LEGIBLE_POINTS};
use crate::typeset::Fit;
use crate::vector::Parser;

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

impl<'a> Run<'a> {
    /// A run of these cards, each with its number of copies. What is wrong with their pictures goes to `diagnostics`.
    pub fn new(
        rules: &Ruleset,
        stack: &[(Card, usize)],
        format: Format,
        fonts: &'a Fonts<'a>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut faces, mut cards) = (IndexMap::new(), Vec::new());
        for (card, count) in stack {
            let entry = faces.entry(format!("{} {}", identity(card), card.label));
            cards.extend(std::iter::repeat_n(entry.index(), *count));
            entry.or_insert_with(|| Face::of(rules, &rules.as_printed(card)));
        }
        let (parser, game) = (Parser::new(fonts), rules.definition.name.clone());
        let types: BTreeSet<&str> = faces.values().map(|face| face.card.card_type.as_str()).collect();
        let artwork = Artwork::load(rules, |id| types.contains(id), &parser, diagnostics);
        Self {
            title: game.clone(),
            game,
            format,
            fonts,
            artwork,
            faces: faces.into_values().collect(),
            cards,
            parser,
        }
    }

    /// The texts that do not fit their cards, and the characters that no font has.
    pub fn warnings(&self, rules: &Ruleset) -> Vec<Diagnostic> {
        let drawings: Vec<Drawing> =
            self.faces.iter().map(|face| self.draw(Some(face), Art::At(""))).collect();
        let drawn = || self.faces.iter().zip(&drawings);
        [misfits(rules, drawn()), missing_characters(rules, drawn())].concat()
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

    pub fn tree(&self, face: Option<&Face>) -> Result<Tree, Error> {
        self.parse(&self.draw(face, Art::At("art")).svg.0, self.picture(face))
    }

    pub fn parse(&self, svg: &str, picture: Option<&Picture>) -> Result<Tree, Error> {
        let tree = self.parser.drawing(svg, picture.map(|picture| &picture.image));
        tree.map_err(|error| Error(format!("cannot draw a card: {error}")))
    }
}

impl Face {
    fn of(rules: &Ruleset, card: &Card) -> Self {
        Self { card: card.clone(), look: Appearance::of(&rules.definition, card) }
    }
}

/// Invalid pictures and fonts, and texts that do not fit a poker card.
pub fn check(rules: &Ruleset) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let font_files = artwork::fonts(rules, &mut diagnostics);
    let fonts = Fonts::new(&font_files);
    let artwork = Artwork::load(rules, |_| true, &Parser::new(&fonts), &mut diagnostics);
    for card_type in &rules.definition.types {
        let art = artwork.pictures.get(&card_type.id).map(|_| Art::At(""));
        let faces: Vec<Face> =
            self::faces(rules, card_type, CHECKED_FACES).map(|card| Face::of(rules, &card)).collect();
        let draw = |face: &Face| svg::face(&face.look, &face.card.label, art, Format::default(), &fonts);
        diagnostics.extend(misfits(rules, faces.iter().zip(&Vec::from_iter(faces.iter().map(draw)))));
    }
    diagnostics
}

/// One warning for each text of a type.
fn misfits<'a>(rules: &Ruleset, drawn: impl Iterator<Item = (&'a Face, &'a Drawing)>) -> Vec<Diagnostic> {
    let mut warnings = BTreeMap::new();
    for (Face { card, .. }, drawing) in drawn {
        let Some(card_type) = rules.definition.type_named(&card.card_type) else { continue };
        let card_type = &rules.definition.types[card_type];
        for &(what, fit) in &drawing.misfits {
            let place = card_type.about.place.as_ref().filter(|_| what == "text").unwrap_or(&card_type.place);
            let label = fitted(&card.label, 40);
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

fn missing_characters<'a>(
    rules: &Ruleset,
    drawn: impl Iterator<Item = (&'a Face, &'a Drawing)>,
) -> Vec<Diagnostic> {
    let mut lacking = IndexMap::<&str, (&str, IndexSet<String>)>::new();
    for (Face { card, .. }, drawing) in drawn.filter(|(_, drawing)| !drawing.missing.is_empty()) {
        let (_, characters) = lacking.entry(&card.card_type).or_insert((&card.label, IndexSet::new()));
        characters.extend(drawing.missing.iter().map(char::to_string));
    }
    let game = &rules.definition;
    let warn = |(id, (label, characters)): (&str, (&str, IndexSet<String>))| {
        let message = format!(
            "no font has these letters of \"{label}\" (`{id}`): {}",
            named(&Vec::from_iter(characters))
        );
        let advice = format!(
            "copy a font that has them, such as one of the Noto family, into content/{}/fonts/",
            game.id
        );
        Some(game.types[game.type_named(id)?].place.warning(message).with_note(advice))
    };
    lacking.into_iter().filter_map(warn).collect()
}

/// A list that is cut short if it is long.
pub fn named(names: &[String]) -> String {
    let more = (names.len() > MAX_NAMED).then(|| format!("{} more", names.len() - MAX_NAMED));
    series(&Vec::from_iter(names.iter().take(MAX_NAMED).cloned().chain(more)), "and")
}

/// What tells one face from another.
pub fn identity(card: &Card) -> String {
    format!("{} {:?}", card.card_type, card.params)
}

/// Every combination of its params, or so `many` from the first to the last.
pub fn faces(rules: &Ruleset, card_type: &CardType, many: u64) -> impl Iterator<Item = Card> {
    let (last, steps) = (u128::from(card_type.faces() - 1), card_type.faces().min(many));
    (0..steps).filter_map(move |step| {
        rules.face(&card_type.id, (last * u128::from(step) / u128::from((steps - 1).max(1))) as u64)
    })
}
