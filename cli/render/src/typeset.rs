//! Sets a text in centred lines, at the largest size that fits.
//!
//! An SVG has no line breaking of its own, and a symbol cannot stand inside its text. So each line is written as runs
//! of one font and direction, each at its own place, which are measured with the shaper that later draws them.

use std::collections::BTreeSet;
use std::ops::Range;

use cardwright_core::base::wording::sanitize;
use cardwright_core::content::look::Symbol;
use cardwright_core::content::rules_text::Span;
use maud::{Markup, html};
use unicode_bidi::{Direction, Level};
use unicode_width::UnicodeWidthChar;

use crate::fonts::{Fonts, Style, family};
use crate::paragraph::{Character, Paragraph, width};
use crate::{palette, tenths};

/// From one line to the next, and from a line's top to its baseline, in ems.
const LEADING: f64 = 1.2;
const ASCENT: f64 = 0.95;
/// A symbol's height, unless it is a flat one; and the room beside it.
const SYMBOL: f64 = 0.95;
const SYMBOL_MARGIN: f64 = 0.06;
/// Stands for a symbol. It has no direction of its own, and a line does not break beside it.
const PLACEHOLDER: char = '■';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';
/// No card has room for more.
const MAX_CHARACTERS: usize = 5000;
/// Below this share of the legible size, a text is cut.
const SMALLEST: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Area {
    pub middle: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn around([x, y]: [f64; 2], width: f64, height: f64) -> Self {
        Self { middle: x, top: y - height / 2.0, width, height }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Legible,
    /// Whole, at this share of the least legible size.
    Small(f64),
    Cut,
}

/// Sets the texts of one card, and notes what went wrong.
pub struct Typesetter<'a> {
    fonts: &'a Fonts<'a>,
    /// The least size that can be read.
    legible: f64,
    is_colour_blind: bool,
    pub missing: BTreeSet<char>,
    pub used_fonts: BTreeSet<usize>,
}

impl<'a> Typesetter<'a> {
    pub fn new(fonts: &'a Fonts<'a>, legible: f64, is_colour_blind: bool) -> Self {
        Self { fonts, legible, is_colour_blind, missing: BTreeSet::new(), used_fonts: BTreeSet::new() }
    }

    pub fn bold(&mut self, text: &str, area: Area, largest: f64, fill: &str) -> (Markup, Fit) {
        let mut span = Span::default();
        (span.text, span.is_bold) = (text.to_owned(), true);
        self.set(&[span], area, largest, fill)
    }

    /// The width in ems of a bold text on one line.
    pub fn width_of(&self, text: &str) -> f64 {
        let font = self.fonts.nearest(Style { is_bold: true, is_italic: false })[0];
        let text = &text[..text.floor_char_boundary(MAX_CHARACTERS)];
        self.fonts.0[font].advances(text, false).iter().map(|(_, advance)| advance).sum()
    }

    pub fn set(&mut self, spans: &[Span], area: Area, largest: f64, fill: &str) -> (Markup, Fit) {
        let mut paragraphs = self.paragraphs(spans);
        paragraphs.iter_mut().for_each(|paragraph| paragraph.measure(self.fonts));
        let words = paragraphs.iter().flat_map(|paragraph| &paragraph.words);
        let widest = words.map(|word| word.width).fold(0.0, f64::max);
        let (mut size, smallest) = (largest, SMALLEST * self.legible);
        let (lines, room) = loop {
            let lines: Vec<_> = paragraphs.iter().flat_map(|own| own.lines(area.width / size)).collect();
            let room = (area.height / (LEADING * size) + 1e-6) as usize;
            if lines.len() <= room && widest * size <= area.width || size <= smallest {
                break (lines, room);
            }
            // The least legible size is always tried.
            size = (size * 0.96).max(if size > self.legible { self.legible } else { smallest });
        };
        let characters: usize = paragraphs.iter().map(|paragraph| paragraph.characters.len() + 1).sum();
        let fit = match size / self.legible {
            _ if lines.len() > room || characters > MAX_CHARACTERS => Fit::Cut,
            share if share < 1.0 && size < largest => Fit::Small(share),
            _ => Fit::Legible,
        };
        let shown = lines.len().min(room).saturating_sub(usize::from(fit == Fit::Cut));
        let rows = shown + usize::from(fit == Fit::Cut);
        let first = area.top + (area.height - rows as f64 * LEADING * size) / 2.0 + ASCENT * size;
        let baseline = |row: usize| first + row as f64 * LEADING * size;
        let markup = html! {
            g font-size=(format!("{size:.2}")) fill=(fill) {
                @for (row, (paragraph, characters)) in lines.into_iter().take(shown).enumerate() {
                    (self.line(paragraph, characters, [area.middle, baseline(row)], size, fill))
                }
                @if fit == Fit::Cut {
                    text x=(tenths(area.middle)) y=(tenths(baseline(shown))) { "…" }
                }
            }
        };
        (markup, fit)
    }

    fn paragraphs<'s>(&mut self, spans: &'s [Span]) -> Vec<Paragraph<'s>> {
        let (mut paragraphs, mut open, mut room) = (Vec::new(), Paragraph::default(), MAX_CHARACTERS + 1);
        for span in spans {
            let style = Style { is_bold: span.is_bold, is_italic: span.is_italic };
            let fonts = self.fonts.nearest(style);
            let text = span.symbol.as_ref().map_or_else(|| span.text.clone(), |_| PLACEHOLDER.to_string());
            let lines: Vec<_> = text.split('\n').map(sanitize).collect();
            for character in lines.join("\n").chars().take(room) {
                room -= 1;
                if character == '\n' {
                    paragraphs.push(std::mem::take(&mut open));
                } else if character != ' ' || open.text.ends_with(|last| last != ' ') {
                    self.add(&mut open, character, style, &fonts, span.symbol.as_ref());
                }
            }
        }
        paragraphs.push(open);
        while paragraphs.pop_if(|last| last.text.is_empty()).is_some() {}
        // A line with no letters, such as "+2", runs as the first that has some.
        let level = |paragraph: &Paragraph| match unicode_bidi::get_base_direction(paragraph.text.as_str()) {
            Direction::Ltr => Some(Level::ltr()),
            Direction::Rtl => Some(Level::rtl()),
            Direction::Mixed => None,
        };
        let usual = paragraphs.iter().find_map(level);
        paragraphs.iter_mut().for_each(|paragraph| paragraph.level = level(paragraph).or(usual));
        paragraphs
    }

    fn add<'s>(
        &mut self,
        to: &mut Paragraph<'s>,
        character: char,
        style: Style,
        fonts: &[usize],
        symbol: Option<&'s Symbol>,
    ) {
        // A space or an accent stays in the font of the letter before it.
        let is_slight = character.is_whitespace() || character.width() == Some(0);
        let last = to.characters.last().filter(|last| is_slight && last.style == style).map(|last| last.font);
        let found = last.iter().chain(fonts).copied().find(|&font| self.fonts.0[font].has(character));
        let is_missing = found.is_none() && !is_slight;
        self.missing.extend(is_missing.then_some(character));
        let advance = match symbol {
            Some(symbol) => 100.0 * symbol_scale(symbol) + 2.0 * SYMBOL_MARGIN,
            // A browser may yet find it in a font of its own.
            None if is_missing => 0.45 * character.width().unwrap_or(1) as f64 + 0.15,
            None => 0.0,
        };
        let font = found.or(last).unwrap_or(fonts[0]);
        to.characters.push(Character { at: to.text.len(), font, style, is_missing, symbol, advance });
        to.text.push(character);
    }

    fn line(
        &mut self,
        paragraph: &Paragraph,
        characters: Range<usize>,
        [middle, y]: [f64; 2],
        size: f64,
        fill: &str,
    ) -> Markup {
        let mut x = middle - size * width(&paragraph.characters[characters.clone()]) / 2.0;
        let mut drawn = Vec::new();
        for (run, is_rtl) in paragraph.runs(characters) {
            let (text, start) = (paragraph.text_of(run), x);
            x += size * width(run);
            // An SVG drops the spaces at a text's ends.
            let [before, after] =
                [(text.starts_with(' '), run[0]), (text.ends_with(' '), run[run.len() - 1])]
                    .map(|(is_space, character)| if is_space { size * character.advance } else { 0.0 });
            let centre = (start + x + if is_rtl { after - before } else { before - after }) / 2.0;
            drawn.push(match (run[0].symbol, text.trim_matches(' ')) {
                (Some(symbol), _) => self.symbol(symbol, [centre, y], size),
                (None, "") => continue,
                // The marks keep punctuation at its ends on the right side.
                (None, text) if is_rtl => self.run(
                    &run[0],
                    &format!("{RIGHT_TO_LEFT_MARK}{text}{RIGHT_TO_LEFT_MARK}"),
                    [centre, y],
                    size,
                    fill,
                ),
                (None, text) => self.run(&run[0], text, [centre, y], size, fill),
            });
        }
        html! { @for part in drawn { (part) } }
    }

    fn run(&mut self, first: &Character, text: &str, [x, y]: [f64; 2], size: f64, fill: &str) -> Markup {
        self.used_fonts.insert(first.font);
        let own = self.fonts.0[first.font].style;
        let is_thickened = first.style.is_bold && !own.is_bold;
        html! {
            text x=(tenths(x)) y=(tenths(y)) font-family={ (family(first.font)) ",sans-serif" }
                font-weight=[own.is_bold.then_some(700)] font-style=[own.is_italic.then_some("italic")]
                stroke=[is_thickened.then_some(fill)] stroke-width=[is_thickened.then(|| format!("{:.2}", size / 30.0))]
            { (text) }
        }
    }

    fn symbol(&self, symbol: &Symbol, [middle, baseline]: [f64; 2], size: f64) -> Markup {
        let scale = size * symbol_scale(symbol);
        let [x, y] = [middle - 50.0 * scale, baseline - 0.36 * size - symbol.height as f64 * scale / 2.0];
        html! {
            path.symbol transform=(format!("translate({x:.1} {y:.1}) scale({scale:.4})")) d=(sanitize(&symbol.path))
                fill-rule="evenodd" fill=[symbol.color.as_ref().map(|color| palette::ink(color, self.is_colour_blind))] {}
        }
    }
}

/// Ems for each unit of its box.
fn symbol_scale(symbol: &Symbol) -> f64 {
    SYMBOL / (symbol.height as f64).max(75.0)
}
