//! Cards drawn with box characters.

use anstyle::{Ansi256Color, Style};
use cardwright_core::base::wording::{fitted, sanitize};
use cardwright_engine::{Appearance, Fill, Span};
use cardwright_render::palette;
use unicode_width::UnicodeWidthStr;

use crate::output::{BOLD, DIM, PLAIN, paint};

pub const NARROWEST: usize = 18;
const WIDEST: usize = 26;
const MAX_TEXT_ROWS: usize = 16;

pub struct Tile {
    /// What to type to pick it.
    pub key: String,
    pub label: String,
    pub look: Appearance,
    /// Leaves out the rules text.
    pub is_brief: bool,
}

/// All that a card shows beside its label and its text: figures, keywords and values.
pub fn facts(look: &Appearance, label: &str) -> Vec<String> {
    let mut facts: Vec<String> =
        look.figures.iter().chain(&look.keywords).chain(&look.stats).cloned().collect();
    for own in [&look.caption, &look.value] {
        let is_said =
            |text: &str| own.split_whitespace().all(|word| text.split_whitespace().any(|said| said == word));
        // A corner that has the same number is still another figure.
        if !is_said(label) && !facts.iter().any(|fact| is_said(fact) && !look.figures.contains(fact)) {
            facts.insert(0, own.clone());
        }
    }
    facts
}

impl Tile {
    fn ink(&self) -> Style {
        palette::terminal_color(&self.look.color).map_or(PLAIN, |color| Ansi256Color(color).on_default())
    }

    /// The symbol's rows, repeated across, if the card is all picture and a terminal can show it.
    fn picture(&self) -> Option<Vec<String>> {
        let look = &self.look;
        let rows = &look
            .symbol
            .as_ref()
            .filter(|symbol| look.title.is_empty() && look.about.is_empty() && !symbol.text.is_empty())?
            .text;
        let fill = match look.fill {
            Fill::Striped => "░",
            Fill::Outline => " ",
            _ => "█",
        };
        let width = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let (count, lead) =
            if look.value.is_empty() { (look.count, String::new()) } else { (1, format!("{} ", look.value)) };
        let row = |(index, row): (usize, &String)| {
            let lead = if index == rows.len() / 2 { lead.clone() } else { " ".repeat(lead.width()) };
            lead + &*vec![fitted(&row.replace('#', fill), width); count].join(" ")
        };
        Some(rows.iter().enumerate().map(row).collect::<Vec<String>>())
            .filter(|rows| rows[0].width() <= 2 * WIDEST)
    }

    fn footer(&self) -> String {
        // A picture stands in for its label, so its caption is needed whatever that says.
        let said = if self.picture().is_some() { &self.look.value } else { &self.label };
        facts(&self.look, said).join(", ")
    }

    /// A footer that is too long for the border goes inside.
    fn has_footer_inside(&self, inner: usize) -> bool {
        self.footer().width() > inner
    }

    fn heading(&self) -> String {
        let glyph =
            self.look.symbol.as_ref().and_then(|symbol| {
                symbol.text.first().filter(|row| symbol.text.len() == 1 && row.width() <= 2)
            });
        glyph.map_or_else(|| self.label.clone(), |glyph| format!("{glyph} {}", self.label))
    }

    /// The width that shows it whole, borders included.
    fn wanted_width(&self) -> usize {
        let body = match self.picture() {
            Some(rows) => rows[0].width().max(5) + 4,
            None if self.is_brief || self.look.about.is_empty() => self.heading().width().min(WIDEST) + 4,
            None => (self.heading().width() + 4).clamp(NARROWEST + self.look.about.width() / 12, WIDEST + 4),
        };
        body.max((self.footer().width() + 5).min(if self.is_brief { NARROWEST + 4 } else { WIDEST + 4 }))
            .max(self.key.len() + 6)
    }

    fn body(&self, inner: usize) -> Vec<String> {
        let rows = |text: &str, style| in_rows(&each_word(text, style), inner);
        let footer =
            if self.has_footer_inside(inner) { rows(&self.footer(), self.ink()) } else { Vec::new() };
        if let Some(rows) = self.picture().filter(|rows| rows[0].width() <= inner) {
            let centred =
                |row: &String| fitted(&(" ".repeat((inner - rows[0].width()) / 2) + row.as_str()), inner);
            return rows.iter().map(|row| paint(self.ink(), &centred(row))).chain(footer).collect();
        }
        let about = if self.is_brief { Vec::new() } else { in_rows(&styled(&self.look.spans), inner) };
        [rows(&self.heading(), self.ink().bold()), footer, about].concat()
    }

    fn lines(&self, width: usize, body: Vec<String>, height: usize) -> Vec<String> {
        let edge = |[left, right]: [&str; 2], text: &str, style| {
            let text = if text.is_empty() {
                String::new()
            } else {
                format!(" {} ", fitted(text, width - 4).trim_end())
            };
            let rule = "─".repeat((width - 2).saturating_sub(text.width()));
            format!("{}{}{}", paint(DIM, left), paint(style, &text), paint(DIM, &format!("{rule}{right}")))
        };
        let footer = if self.has_footer_inside(width - 4) { String::new() } else { self.footer() };
        let side = paint(DIM, "│");
        let rows = body.into_iter().chain(std::iter::repeat(" ".repeat(width - 4))).take(height);
        let middle = rows.map(|row| format!("{side} {row} {side}"));
        [edge(["╭", "╮"], &self.key, BOLD)]
            .into_iter()
            .chain(middle)
            .chain([edge(["╰", "╯"], &footer, self.ink())])
            .collect()
    }
}

/// A style that ran on over a line's end would colour the border too.
fn each_word(text: &str, style: Style) -> String {
    let words = sanitize(text);
    Vec::from_iter(
        words.split(' ').map(|word| if word.is_empty() { String::new() } else { paint(style, word) }),
    )
    .join(" ")
}

fn styled(spans: &[Span]) -> String {
    let span = |span: &Span| {
        let style = if span.is_bold { BOLD } else { PLAIN };
        let style = if span.is_italic { style.italic() } else { style };
        Vec::from_iter(span.text.split('\n').map(|line| each_word(line, style))).join("\n")
    };
    spans.iter().map(span).collect()
}

/// Wraps a text that has its styles already, and pads each row.
fn in_rows(text: &str, width: usize) -> Vec<String> {
    let mut lines = if text.trim().is_empty() { Vec::new() } else { textwrap::wrap(text.trim(), width) };
    if lines.len() > MAX_TEXT_ROWS {
        lines.splice(MAX_TEXT_ROWS - 1.., ["…".into()]);
    }
    let padded = |line: &str| {
        let reset = if line.contains('\x1b') { anstyle::Reset.to_string() } else { String::new() };
        format!("{line}{reset}{}", " ".repeat(width.saturating_sub(textwrap::core::display_width(line))))
    };
    lines.iter().map(|line| padded(line)).collect()
}

/// Rows of cards that fit `columns`. With `is_steady`, a row's length does not depend on how many there are.
pub fn grid(tiles: &[Tile], columns: usize, is_steady: bool) -> String {
    let wanted = tiles.iter().map(Tile::wanted_width).max().unwrap_or(NARROWEST);
    // Cards give up a little width where that fits one more in a row.
    let is_text = tiles.iter().any(|tile| !tile.is_brief && tile.picture().is_none());
    let least = if is_text { wanted.saturating_sub(3).max(NARROWEST) } else { wanted };
    let fitting = ((columns + 1) / (least + 1)).max(1);
    let width = ((columns + 1) / fitting - 1).min(wanted + if is_text { 2 } else { 0 }).max(8);
    let across = if is_steady {
        fitting.min(4)
    } else {
        tiles.len().div_ceil(tiles.len().div_ceil(fitting).max(1)).max(1)
    };
    let mut lines = Vec::new();
    for row in tiles.chunks(across) {
        let bodies: Vec<Vec<String>> = row.iter().map(|tile| tile.body(width - 4)).collect();
        let height = bodies.iter().map(Vec::len).max().unwrap_or(1);
        let cards: Vec<Vec<String>> =
            row.iter().zip(bodies).map(|(tile, body)| tile.lines(width, body, height)).collect();
        lines.extend(
            (0..height + 2)
                .map(|line| cards.iter().map(|card| card[line].as_str()).collect::<Vec<_>>().join(" ")),
        );
    }
    lines.join("\n")
}
