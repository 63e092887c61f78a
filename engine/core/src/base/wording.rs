//! Pieces of English that messages are built from.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    if word.len() > 80 {
        return None;
    }
    let plain = |text: &str| text.to_lowercase().replace(['-', ' '], "_");
    let wanted = plain(word);
    let allowed = (wanted.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != word && candidate.as_ref().len() <= 80)
        .map(|candidate| {
            (strsim::osa_distance(&wanted, &plain(candidate.as_ref())), candidate.as_ref().to_owned())
        })
        .filter(|(distance, _)| *distance <= allowed.min(3))
        .min()
        .map(|(_, candidate)| candidate)
}

/// "did you mean ...?" where a candidate is near, else the candidates themselves.
pub fn suggestion<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let candidates: Vec<S> = candidates.into_iter().collect();
    match nearest(word, &candidates) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => "there are none".to_owned(),
        None => {
            let mut shown: Vec<String> =
                candidates.iter().take(16).map(|name| format!("`{}`", name.as_ref())).collect();
            if candidates.len() > shown.len() {
                shown.push(format!("one of {} more", candidates.len() - shown.len()));
            }
            format!("expected {}", series(&shown, "or"))
        }
    }
}

/// "a, b and c".
pub fn series<S: AsRef<str>>(items: &[S], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "1 card", "2 cards".
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "1,000,000".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// One line of text with nothing in it that a terminal would obey.
pub fn sanitize(text: &str) -> Cow<'_, str> {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    let tame = |c: char| match c {
        '\n' | '\t' | '\r' => ' ',
        c if is_active(c) => '\u{fffd}',
        c => c,
    };
    text.chars().map(tame).collect()
}

/// `text` cut or padded to exactly `width` columns.
pub fn fitted(text: &str, width: usize) -> String {
    let mut text = sanitize(text).into_owned();
    if text.width() > width {
        text.truncate(text.floor_char_boundary(8 * width));
        while !text.is_empty() && text.width() >= width {
            text.pop();
        }
        text.push('…');
    }
    let padding = width.saturating_sub(text.width());
    text + &*" ".repeat(padding)
}

/// "rival's hand" for `rival.hand`, and "your hand" for `you.hand`.
pub fn possessive(path: &str) -> String {
    path.strip_prefix("you.").map_or_else(|| path.replace('.', "'s "), |rest| format!("your {rest}"))
}
