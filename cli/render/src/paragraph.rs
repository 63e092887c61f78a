//! One paragraph: the widths of its letters, where its lines may break, and their order on the page.

use std::ops::Range;

use cardwright_core::content::look::Symbol;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_bidi::{BidiInfo, Level};

use crate::fonts::{Fonts, Style};

/// A longer word may break anywhere, as Thai must, which has no spaces.
const LONGEST_WORD: usize = 24;

#[derive(Clone, Copy)]
pub struct Character<'a> {
    /// Its first byte in the paragraph.
    pub at: usize,
    pub font: usize,
    pub style: Style,
    pub is_missing: bool,
    pub symbol: Option<&'a Symbol>,
    /// In ems. A cluster's is with its first letter.
    pub advance: f64,
}

/// The text between two line breaks that its author wrote.
#[derive(Default)]
pub struct Paragraph<'a> {
    pub text: String,
    pub characters: Vec<Character<'a>>,
    pub words: Vec<Word>,
    pub level: Option<Level>,
}

#[derive(Debug)]
pub struct Word {
    /// Less the space after it.
    characters: Range<usize>,
    pub width: f64,
    space: f64,
}

impl textwrap::core::Fragment for Word {
    fn width(&self) -> f64 {
        self.width
    }

    fn whitespace_width(&self) -> f64 {
        self.space
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

impl<'s> Paragraph<'s> {
    pub fn text_of(&self, characters: &[Character]) -> &str {
        let (Some(first), Some(last)) = (characters.first(), characters.last()) else { return "" };
        &self.text[first.at..self.text.ceil_char_boundary(last.at + 1)]
    }

    fn character_at(&self, byte: usize) -> usize {
        self.characters.partition_point(|character| character.at < byte)
    }

    /// Those of one line, from left to right, each with whether it is read from right to left.
    pub fn runs(&self, characters: Range<usize>) -> Vec<(&[Character<'s>], bool)> {
        let Some(start) = self.characters[characters.clone()].first().map(|character| character.at) else {
            return Vec::new();
        };
        let bytes = start..start + self.text_of(&self.characters[characters]).len();
        let bidi = BidiInfo::new(&self.text, self.level);
        let is_alike = |one: &Character, other: &Character| {
            (one.font, one.style, one.is_missing) == (other.font, other.style, other.is_missing)
                && one.symbol.or(other.symbol).is_none()
        };
        let mut runs = Vec::new();
        // The algorithm has paragraph separators of its own.
        for part in
            bidi.paragraphs.iter().filter(|part| part.range.start < bytes.end && bytes.start < part.range.end)
        {
            let (levels, visual) =
                bidi.visual_runs(part, bytes.start.max(part.range.start)..bytes.end.min(part.range.end));
            for bytes in visual {
                let (is_rtl, first) = (levels[bytes.start].is_rtl(), runs.len());
                let characters =
                    &self.characters[self.character_at(bytes.start)..self.character_at(bytes.end)];
                runs.extend(characters.chunk_by(is_alike).map(|run| (run, is_rtl)));
                if is_rtl {
                    runs[first..].reverse();
                }
            }
        }
        runs
    }

    /// Finds its letters' widths, and its words.
    pub fn measure(&mut self, fonts: &Fonts) {
        let mut advances = Vec::new();
        for (run, is_rtl) in self.runs(0..self.characters.len()) {
            if run[0].symbol.is_none() && !run[0].is_missing {
                let shaped = fonts.0[run[0].font].advances(self.text_of(run), is_rtl).into_iter();
                advances
                    .extend(shaped.map(|(offset, advance)| (self.character_at(run[0].at + offset), advance)));
            }
        }
        advances.into_iter().for_each(|(character, advance)| self.characters[character].advance += advance);
        let mut ends = Vec::new();
        for end in unicode_linebreak::linebreaks(&self.text).map(|(byte, _)| self.character_at(byte)) {
            let start = ends.last().copied().unwrap_or(0);
            if end - start > LONGEST_WORD {
                ends.extend(
                    (start + 1..end - 1).filter(|&character| self.characters[character].advance > 0.0),
                );
            }
            ends.push(end);
        }
        let word = |(start, end): (usize, &usize)| {
            let last = end - usize::from(self.text_of(&self.characters[start..*end]).ends_with(' '));
            Word {
                characters: start..last,
                width: width(&self.characters[start..last]),
                space: width(&self.characters[last..*end]),
            }
        };
        self.words = [0].into_iter().chain(ends.iter().copied()).zip(&ends).map(word).collect();
    }

    pub fn lines(&self, ems: f64) -> Vec<(&Self, Range<usize>)> {
        let characters = |words: &[Word]| match (words.first(), words.last()) {
            (Some(first), Some(last)) => first.characters.start..last.characters.end,
            _ => 0..0,
        };
        wrap_first_fit(&self.words, &[ems]).into_iter().map(|words| (self, characters(words))).collect()
    }
}

pub fn width(characters: &[Character]) -> f64 {
    characters.iter().map(|character| character.advance).sum()
}
