//! An error in content, as data: what is wrong, where, and how to fix it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::wording::{nearest, sanitize, suggestion};

/// A file's text under the name that a person knows it by.
#[derive(Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The number of its first line, which is 1 unless it is an excerpt.
    pub first_line: usize,
    /// For a script that is written in a sheet, its row and column.
    pub cell: Option<String>,
    /// For such a script, or one in a TOML: a stretch of it, and where that stands letter for letter in the file.
    pub quoted: Option<(Range<usize>, Place)>,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), text, first_line: 1, cell: None, quoted: None })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let text = &source.text;
        let start = text.floor_char_boundary(span.start);
        Self { source: source.clone(), span: start..text.ceil_char_boundary(span.end).max(start) }
    }

    /// A file whose text is of no use to the message.
    pub fn file(name: &str) -> Self {
        Self::new(&Source::new(name, String::new()), 0..0)
    }

    /// One line of a file that is too large to keep.
    pub fn excerpt(name: &str, line: usize, text: &str) -> Self {
        Self::new(
            &Arc::new(Source {
                name: name.to_owned(),
                text: text.to_owned(),
                first_line: line,
                cell: None,
                quoted: None,
            }),
            0..text.len(),
        )
    }

    fn in_its_file(&self) -> Option<Self> {
        let (stretch, original) = self.source.quoted.as_ref()?;
        let moved = |at: usize| original.span.start + at.clamp(stretch.start, stretch.end) - stretch.start;
        Some(Self::new(&original.source, moved(self.span.start)..moved(self.span.end)))
    }

    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.span.start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + self.source.first_line, before[line_start..].chars().count() + 1)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.clone())
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.error(message).into_warning()
    }

    /// Word processors turn straight quotes into curly ones, which neither TOML nor Rhai reads.
    pub fn curly_quote_on_line(&self) -> Option<Diagnostic> {
        let text = &self.source.text;
        let start = text[..self.span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next()?;
        let is_outside_text = |offset: usize| line[..offset].matches('"').count().is_multiple_of(2);
        let is_unclosed = !line.matches('"').count().is_multiple_of(2);
        let (offset, quote) = line
            .match_indices(['“', '”', '‘', '’', '„'])
            .find(|(offset, _)| is_unclosed || is_outside_text(*offset))?;
        let place = Self::new(&self.source, start + offset..start + offset + quote.len());
        Some(place.error("this is a curly quote").hint("type a straight one: \""))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.source.name, self.line_and_column().0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// Nothing is wrong, but it is worth knowing.
    Note,
    Warning,
    Error,
    /// A limit on work, memory or size was reached, which is costly to meet again.
    Limit,
    /// The rules turned down what they were asked to do.
    Refusal,
}

/// One error in content. It prints with its file, line and a marked excerpt.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic(pub Box<Details>);

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub cause: Cause,
    pub message: String,
    pub place: Option<Place>,
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// For input that is ambiguous, what to write at its place to have it read literally.
    pub literal: Option<String>,
    /// Whether a note says which card's hook was running.
    pub names_its_card: bool,
    /// Whether it is that a game or a turn went on too long, which its players may be to blame for.
    pub is_overlong: bool,
}

impl Diagnostic {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that it is about, where there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.source.name.as_str())
    }

    /// The line in that file, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line_and_column().0)
    }

    /// Whether the game can be played in spite of it.
    pub fn is_warning(&self) -> bool {
        matches!(self.0.cause, Cause::Warning | Cause::Note)
    }

    /// Adds a closing line, such as the command that reproduces the error.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        self.note(note)
    }

    pub fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            cause: Cause::Error,
            message,
            place: None,
            hint: None,
            notes: Vec::new(),
            literal: None,
            names_its_card: false,
            is_overlong: false,
        }))
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::error(message).because(Cause::Limit)
    }

    pub fn overlong(mut self) -> Self {
        self.0.is_overlong = true;
        self
    }

    pub fn because(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    pub fn into_warning(self) -> Self {
        self.because(Cause::Warning)
    }

    /// Gives it a place, unless it already has a more exact one.
    pub fn at(mut self, place: Place) -> Self {
        if self.0.place.is_none() {
            self.0.notes.extend(place.source.cell.clone());
            self.0.place = Some(place.in_its_file().unwrap_or(place));
        }
        self
    }

    pub fn or_literally(mut self, replacement: impl Into<String>) -> Self {
        self.0.literal = Some(replacement.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Hints at the nearest candidate, or lists them all.
    pub fn suggest<S: AsRef<str>>(self, word: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        self.hint(suggestion(word, candidates))
    }

    /// Hints at the nearest candidate, if one is near.
    pub fn suggest_near<S: AsRef<str>>(self, word: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match nearest(word, candidates) {
            Some(near) => self.hint(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }
}

pub fn is_note(diagnostic: &Diagnostic) -> bool {
    diagnostic.0.cause == Cause::Note
}

pub fn is_refusal(diagnostic: &Diagnostic) -> bool {
    diagnostic.0.cause == Cause::Refusal
}

pub fn render(diagnostic: &Diagnostic, colored: bool) -> String {
    let details = &diagnostic.0;
    let short = |text: &str| sanitize(&text[..text.floor_char_boundary(1000)]).into_owned();
    let level = match details.cause {
        Cause::Note => Level::NOTE,
        Cause::Warning => Level::WARNING,
        Cause::Error | Cause::Limit | Cause::Refusal => Level::ERROR,
    };
    let mut group = Group::with_title(level.primary_title(short(&details.message)));
    let mut hint = details.hint.as_deref().map(short);
    match &details.place {
        Some(place) if !place.source.text.trim().is_empty() => {
            // The renderer tames most control characters, but not these two-byte ones.
            let text = place.source.text.replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¤");
            let line_end =
                text[place.span.start..].find('\n').map_or(text.len(), |end| place.span.start + end);
            let mark = AnnotationKind::Primary.span(place.span.start..place.span.end.min(line_end));
            let snippet =
                Snippet::source(text).line_start(place.source.first_line).path(short(&place.source.name));
            group = group.element(snippet.annotation(mark.label(hint.take())));
        }
        Some(place) => {
            let (origin, is_file) = (
                Origin::path(short(&place.source.name)),
                std::path::Path::new(&place.source.name).extension().is_some(),
            );
            group = group.element(if is_file { origin.line(1) } else { origin });
        }
        None => {}
    }
    let closing = hint.into_iter().chain(details.notes.iter().map(|note| short(note)));
    group = group.elements(closing.map(|line| Level::NOTE.no_name().message(line)));
    let renderer = if colored { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&render(self, false))
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = serde_json::json!({
            "severity": match self.0.cause {
                Cause::Note => "note",
                Cause::Warning => "warning",
                Cause::Error | Cause::Limit | Cause::Refusal => "error",
            },
            "message": self.message(),
            "file": self.file(),
            "line": self.line(),
            "column": self.0.place.as_ref().map(|place| place.line_and_column().1),
            "hint": self.0.hint,
            "notes": self.0.notes,
            "rendered": self.to_string(),
        });
        json.serialize(serializer)
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| !diagnostic.is_warning())
}

/// Orders errors as a person reads them, and drops repeats.
pub fn sort_and_dedup(diagnostics: &mut Vec<Diagnostic>) {
    let key = |diagnostic: &Diagnostic| {
        let place = diagnostic
            .0
            .place
            .as_ref()
            .map(|place| (place.source.name.clone(), place.source.first_line, place.span.start));
        (diagnostic.is_warning(), place, diagnostic.0.message.clone())
    };
    diagnostics.sort_by_cached_key(key);
    diagnostics.dedup_by_key(|diagnostic| key(diagnostic));
}
