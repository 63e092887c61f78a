//! A game's pictures and fonts, read from its packs and checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_core::base::diagnostic::{Diagnostic, Place, Source};
use cardwright_core::content::asset::Asset;
use cardwright_core::content::bundle::Role;
use cardwright_core::rules::Ruleset;

use super::parallel::in_parallel;
use crate::fonts::Font;
use crate::picture::{self, Picture, PictureError};
use crate::vector::Parser;

pub const MAX_FONT_BYTES: usize = 64 << 20;
const MAX_FONTS: usize = 32;
/// So many pictures are read at once, since each may hold a whole bitmap, unpacked.
const MAX_AT_ONCE: usize = 4;

#[derive(Default)]
pub struct Artwork {
    /// By the type's id.
    pub pictures: BTreeMap<String, Picture>,
    pub back: Option<Picture>,
}

#[derive(Clone)]
pub enum Original {
    Drawn(Arc<Source>),
    File(Asset),
}

/// The files of the game's own fonts, the later pack's first.
pub fn fonts(rules: &Ruleset, diagnostics: &mut Vec<Diagnostic>) -> Vec<Vec<u8>> {
    let read = |(number, asset): (usize, &Asset)| {
        if number >= MAX_FONTS {
            return Err(asset.place().error(format!("a game may have at most {MAX_FONTS} fonts")));
        }
        let bytes = asset.bytes(MAX_FONT_BYTES)?;
        match Font::parse(&bytes) {
            Some(_) => Ok(bytes),
            None => Err(asset.place().error("this file is not a TrueType or OpenType font")),
        }
    };
    let results = rules.bundle.assets(Role::Font).rev().enumerate().map(read);
    results.filter_map(|result| result.map_err(|error| diagnostics.push(error)).ok()).collect()
}

/// Each type's art, not yet read.
pub fn originals(rules: &Ruleset) -> BTreeMap<String, Original> {
    let types = rules.definition.types.iter();
    let drawn =
        types.filter_map(|card_type| Some((card_type.id.clone(), Original::Drawn(card_type.art.clone()?))));
    let bitmaps =
        rules.bundle.pictures().0.into_iter().map(|(id, asset)| (id, Original::File(asset.clone())));
    drawn.chain(bitmaps).filter(|(id, _)| rules.definition.type_named(id).is_some()).collect()
}

impl Artwork {
    /// The back, and the art of the types that are `wanted`.
    pub fn load(
        rules: &Ruleset,
        wanted: impl Fn(&str) -> bool,
        parser: &Parser,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let back =
            rules.bundle.assets(Role::Back).next_back().map(|asset| (None, Original::File(asset.clone())));
        let faces = originals(rules)
            .into_iter()
            .filter(|(id, _)| wanted(id))
            .map(|(id, original)| (Some(id), original));
        let tasks: Vec<(Option<String>, Original)> = faces.chain(back).collect();
        let batches = tasks.chunks(MAX_AT_ONCE);
        let results = Vec::from_iter(
            batches.flat_map(|batch| in_parallel(batch, |(_, original)| original.read(parser))),
        );
        let mut artwork = Self::default();
        for ((id, _), result) in tasks.into_iter().zip(results) {
            let Ok((picture, warnings)) = result.map_err(|diagnostic| diagnostics.push(diagnostic)) else {
                continue;
            };
            diagnostics.extend(warnings);
            match id {
                Some(id) => _ = artwork.pictures.insert(id, picture),
                None => artwork.back = Some(picture),
            }
        }
        artwork
    }
}

impl Original {
    pub fn bytes(&self) -> Option<Vec<u8>> {
        match self {
            Self::Drawn(source) => Some(source.text.clone().into()),
            Self::File(asset) => asset.bytes(picture::MAX_BYTES).ok(),
        }
    }

    /// With its warnings.
    fn read(&self, parser: &Parser) -> Result<(Picture, Vec<Diagnostic>), Diagnostic> {
        let source = match self {
            Self::Drawn(source) => source.clone(),
            Self::File(asset) if asset.path.ends_with(".svg") => asset.text()?,
            Self::File(asset) => {
                let picture = Picture::bitmap(asset.bytes(picture::MAX_BYTES)?);
                return Ok((picture.map_err(|error| asset.place().error(error.message))?, Vec::new()));
            }
        };
        let picture = Picture::svg(&source.text, parser).map_err(|error| located(&source, error))?;
        let warn = |link: &String| {
            let place = source.text.find(link).map_or(0..0, |start| start..start + link.len());
            Place::new(&source, place)
                .warning("art can read no other file, so this image is left out")
                .with_note("embed it, as a `data:` URL, or save the whole picture as a PNG")
        };
        let warnings = picture.links.first().map(warn).into_iter().collect();
        Ok((picture, warnings))
    }
}

fn located(source: &Arc<Source>, error: PictureError) -> Diagnostic {
    let Some((line, column)) = error.line_and_column else {
        return Place::file(&source.name).error(error.message);
    };
    let start: usize = source.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let characters = source.text[start..].chars().take_while(|&character| character != '\n');
    let at = start + characters.take(column - 1).map(char::len_utf8).sum::<usize>();
    Place::new(source, at..at + 1).error(error.message)
}
