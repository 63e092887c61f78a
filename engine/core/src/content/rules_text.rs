//! A card's `about`: a template with `**bold**`, `*italic*` and the game's symbols in it.

use std::ops::Range;

use super::look::Symbol;
use super::node::{Node, Reader};
use super::template::{Reading, Template};
use crate::base::diagnostic::Place;
use crate::base::limits;

/// A stretch of a card's rules text in one style, or one symbol.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Span {
    /// It may have line breaks. For a symbol, it is its stand-in for terminals, or else its name in braces.
    pub text: String,
    /// Whether it is bold.
    pub is_bold: bool,
    /// Whether it is italic.
    pub is_italic: bool,
    /// What is drawn in place of the text.
    pub symbol: Option<Symbol>,
}

#[derive(Default)]
pub struct RulesText {
    /// Each template fills in its span's text.
    parts: Vec<(Span, Template)>,
    pub place: Option<Place>,
}

impl RulesText {
    pub fn read(reader: &mut Reader, node: Option<&Node>, fields: &[String], symbols: &[Symbol]) -> Self {
        let (Some(written), Some(node)) = (reader.text(node), node) else { return Self::default() };
        let names: Vec<String> =
            fields.iter().chain(symbols.iter().map(|symbol| &symbol.name)).cloned().collect();
        let symbol_named = |name: &str| {
            symbols.iter().find(|symbol| symbol.name == name && !fields.iter().any(|field| field == name))
        };
        let mut parts = Vec::new();
        for style in emphasized(written) {
            let template = Template::parse(reader, &style.text, &node.place, &names).unwrap_or_default();
            for part in template.split_at(|name| symbol_named(name).is_some()) {
                let symbol = part.names().next().and_then(symbol_named).cloned();
                let part = symbol.as_ref().map_or(part, |symbol| Template::literal(&stand_in(symbol)));
                parts.push((Span { text: String::new(), symbol, ..style }, part));
            }
        }
        Self { parts, place: Some(node.place.clone()) }
    }

    pub fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        self.parts.iter_mut().map(|(_, template)| template)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|(_, template)| template.names())
    }

    pub fn asks_for(&self, reading: Reading) -> bool {
        self.parts.iter().any(|(_, template)| template.asks_for(reading))
    }

    pub fn spans(&self, field: impl Fn(&str, Option<Reading>) -> String) -> Vec<Span> {
        let mut bytes = 0;
        let filled = self
            .parts
            .iter()
            .map(|(span, template)| Span { text: template.fill_as_asked(&field), ..span.clone() });
        let within_limit = filled.take_while(|span| {
            let is_within = bytes <= limits::TEXT_BYTES;
            bytes += span.text.len() + span.symbol.as_ref().map_or(0, |symbol| symbol.path.len());
            is_within
        });
        within_limit.filter(|span| !span.text.is_empty()).collect()
    }
}

fn stand_in(symbol: &Symbol) -> String {
    match &symbol.text[..] {
        [row] if !row.trim().is_empty() && !row.contains('#') => row.clone(),
        _ => format!("{{{}}}", symbol.name),
    }
}

/// Parts a text at its asterisks. As in Markdown, a mark hugs the words that it is around, so those of "2 * 3",
/// "2*3*4" and "costs 5*" are only asterisks. So is `\*`.
fn emphasized(written: &str) -> Vec<Span> {
    // The marks that have a partner, each with whether it is bold's; and those that wait for one, italic's first.
    let (mut marks, mut open) = (Vec::<(Range<usize>, bool)>::new(), [None::<usize>; 2]);
    let mut end = 0;
    while let Some(start) = written[end..].find('*').map(|offset| end + offset) {
        let before = written[..start].chars().next_back().unwrap_or(' ');
        if before == '\\' {
            end = start + 1;
            continue;
        }
        end = written.len() - written[start..].trim_start_matches('*').len();
        let after = written[end..].chars().next().unwrap_or(' ');
        let hugs = |inner: char, outer: char| !inner.is_whitespace() && !outer.is_ascii_alphanumeric();
        let kinds: &[(usize, bool)] = match end - start {
            1 => &[(start, false)],
            2 => &[(start, true)],
            3 => &[(start, true), (start + 2, false)],
            _ => &[],
        };
        for &(at, is_bold) in kinds {
            let (waiting, length) = (&mut open[usize::from(is_bold)], 1 + usize::from(is_bold));
            match waiting.take_if(|_| hugs(before, after)) {
                Some(opener) => marks.extend([opener, at].map(|at| (at..at + length, is_bold))),
                None if hugs(after, before) => *waiting = Some(at),
                None => {}
            }
        }
    }
    marks.sort_by_key(|(range, _)| range.start);
    let (mut spans, mut style, mut start) = (Vec::new(), Span::default(), 0);
    for (range, is_bold) in marks.into_iter().chain([(written.len()..written.len(), false)]) {
        spans.push(Span { text: written[start..range.start].replace("\\*", "*"), ..style.clone() });
        *(if is_bold { &mut style.is_bold } else { &mut style.is_italic }) ^= true;
        start = range.end;
    }
    spans
}
