//! Which names content may use: any id that Rhai does not reserve. It may hide a built-in.

use crate::base::diagnostic::{Diagnostic, Place};

const KEYWORDS: &str = "as async await break call case catch const continue curry debug default do else eval export \
    false fn for global go goto if import in is is_def_fn is_def_var is_shared let loop match module new nil null \
    package print private protected public return shared spawn static super switch sync this thread throw true try \
    type_of until use var void while with yield";

/// Whether `name` is among words with spaces between them.
pub fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_keyword(name: &str) -> bool {
    lists(KEYWORDS, name)
}

pub fn is_id(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

/// The id closest to `name`.
pub fn as_id(name: &str) -> String {
    let words = deunicode::deunicode(name).to_lowercase();
    let words = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    Some(words.collect::<Vec<_>>().join("_"))
        .filter(|id| !id.is_empty())
        .unwrap_or_else(|| "my_name".to_owned())
}

/// What is wrong with `name` as the id of a `what`, if anything.
pub fn id_error(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    (!is_id(name)).then(|| {
        let message = format!("`{name}` cannot name {what}: ids are lower case, with digits, `-` and `_`");
        place.error(message).hint(format!("try `{}`", as_id(name)))
    })
}

pub fn keyword_error(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    let message = || format!("`{name}` cannot name {what}: Rhai reserves that word");
    is_keyword(name).then(|| place.error(message()).hint("choose another name"))
}

/// The same for a param or a value, which scripts name after a dot.
pub fn field_error(name: &str, what: &str, place: &Place) -> Option<Diagnostic> {
    id_error(name, what, place).or_else(|| keyword_error(name, what, place))
}
