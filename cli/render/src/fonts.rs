//! The fonts that cards are set in: a game's own, and DejaVu Sans Condensed, which is built in.
//!
//! The machine's fonts are never used, so a card looks the same everywhere.

use std::sync::LazyLock;

use dejavu::sans_condensed as dejavu;
use rustybuzz::{Direction, Face, UnicodeBuffer};

pub static BUILT_IN: LazyLock<Fonts> = LazyLock::new(|| Fonts::new(&[]));

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
}

pub struct Font<'a> {
    pub bytes: &'a [u8],
    pub style: Style,
    face: Face<'a>,
}

/// A game's own come first. A font is known by its number here.
pub struct Fonts<'a>(pub Vec<Font<'a>>);

impl<'a> Font<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let face = Face::from_slice(bytes, 0)?;
        let is_bold = face.weight().to_number() >= 600;
        Some(Self { bytes, style: Style { is_bold, is_italic: face.is_italic() || face.is_oblique() }, face })
    }

    pub fn has(&self, character: char) -> bool {
        self.face.glyph_index(character).is_some()
    }

    /// Shapes `text`, and gives the width in ems of each cluster, with the offset of its first byte.
    pub fn advances(&self, text: &str, is_rtl: bool) -> Vec<(usize, f64)> {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        let (shaped, em) = (rustybuzz::shape(&self.face, &[], buffer), f64::from(self.face.units_per_em()));
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        glyphs.map(|(glyph, position)| (glyph.cluster as usize, f64::from(position.x_advance) / em)).collect()
    }
}

impl<'a> Fonts<'a> {
    pub fn new(own: &'a [Vec<u8>]) -> Self {
        let built_in = [dejavu::regular(), dejavu::bold(), dejavu::oblique(), dejavu::bold_oblique()];
        Self(own.iter().map(Vec::as_slice).chain(built_in).filter_map(Font::parse).collect())
    }

    /// The numbers of all, those nearest to `style` first.
    pub fn nearest(&self, style: Style) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..self.0.len()).collect();
        numbers.sort_by_key(|&number| {
            let own = self.0[number].style;
            (own.is_bold != style.is_bold, own.is_italic != style.is_italic)
        });
        numbers
    }
}

/// What a drawing calls the font of this number.
pub fn family(number: usize) -> String {
    format!("cardwright-{number}")
}
