//! Rhai's errors, put in a card author's words.

use rhai::{EvalAltResult, LexError, ParseErrorType, Position};

use super::meter;
use crate::base::diagnostic::{Cause, Diagnostic, Place};
use crate::base::kind::Kind;
use crate::base::wording::series;

/// Why a part of Rhai that an author may know is missing here.
pub fn why_left_out(word: &str) -> Option<&'static str> {
    Some(match word {
        "eval" | "curry" | "sleep" | "exit" | "timestamp" | "parse_json" | "take" | "blob" => {
            "it is left out, so that packs are safe to share"
        }
        "import" | "export" => "every script can already call the rules' functions",
        "try" => "an error always stops the game, so there is nothing to catch",
        "move_together" => "rename it to `move`, which now takes its cards at once",
        "rand" | "rand_int" => "write `random(low, high)`",
        "and" => "write `&&`",
        "or" => "write `||`",
        "not" => "write `!`",
        "elif" => "write `else if`",
        "var" => "write `let`",
        "null" | "nil" => "nothing is written `()`",
        "match" => "write `switch`",
        "def" | "function" | "func" => "a function starts with `fn`",
        "global" => "a top-level `const` is used by its name alone",
        _ => return None,
    })
}

pub fn syntax(error: &ParseErrorType, place: &Place) -> Diagnostic {
    if let Some(diagnostic) = place.curly_quote_on_line() {
        return diagnostic;
    }
    let text = &place.source.text;
    let (before, word) = (text[..place.span.start].trim_end(), &text[place.span.clone()]);
    let previous_word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
    if let Some((word, reason)) =
        [word, previous_word].into_iter().find_map(|word| Some((word, why_left_out(word)?)))
    {
        return place.error(format!("scripts have no `{word}`")).hint(reason);
    }
    match error {
        ParseErrorType::MissingToken(token, _) if token == ";" => {
            let end = Place::new(&place.source, before.len().saturating_sub(1)..before.len());
            end.error("a statement must end with `;`").hint("add `;` after this")
        }
        ParseErrorType::MissingToken(token, reason) => place.error(format!("expected `{token}` {reason}")),
        ParseErrorType::AssignmentToInvalidLHS(_) => place
            .error("this cannot be assigned to")
            .hint("compare with `==`; or name a call's result first: `let g = game(); g.round += 1;`"),
        ParseErrorType::Reserved(word) => {
            place.error(format!("Rhai reserves `{word}`")).hint("choose another name")
        }
        ParseErrorType::FnDuplicatedDefinition(name, _) => {
            place.error(format!("`{name}` is defined twice in this file"))
        }
        ParseErrorType::ExprTooDeep => {
            place.error("this is nested too deeply").hint("split it into smaller steps")
        }
        ParseErrorType::BadInput(LexError::MalformedChar(_)) => place.error("text goes in \"double quotes\""),
        _ if text[place.span.start..].starts_with("++") || text[place.span.start..].starts_with("--") => {
            place.error(format!("scripts have no `{word}{word}`")).hint(format!("write `{word}= 1`"))
        }
        _ if word == "#" => place.error("a comment starts with `//`"),
        _ if word == "\u{a0}" => place.error("this is a no-break space").hint("type an ordinary one"),
        _ if crate::content::names::is_keyword(word) && previous_word == "fn" => place
            .error(format!("`{word}` cannot name a helper: Rhai reserves that word"))
            .hint("choose another name"),
        other => place.error(format!("this is not valid Rhai: {}", lower_first(&other.to_string()))),
    }
}

/// The innermost cause of an error, and its position if Rhai kept it.
pub fn runtime(mut error: EvalAltResult) -> (Diagnostic, Position) {
    use EvalAltResult as Rhai;
    let mut position = Position::NONE;
    while let Rhai::ErrorInFunctionCall(_, _, inner, outer) = error {
        (error, position) = (*inner, outer.or_else(position));
    }
    // The position of a call is in the caller. An error that has none of its own is traced to its statement instead.
    let is_of_the_call = matches!(error, Rhai::ErrorFunctionNotFound(..));
    let position = error.take_position().or_else(if is_of_the_call { position } else { Position::NONE });
    let diagnostic = match error {
        Rhai::ErrorStackOverflow(_) => return (meter::too_deep(), Position::NONE),
        Rhai::ErrorRuntime(value, _) => {
            let text = if value.is_string() || value.is_int() {
                value.to_string()
            } else {
                "the script gave up".to_owned()
            };
            Diagnostic::error(text).because(Cause::Refusal)
        }
        Rhai::ErrorFunctionNotFound(signature, _) => unfit_call(&signature),
        Rhai::ErrorVariableNotFound(name, _) => {
            Diagnostic::error(format!("there is no variable `{name}` here"))
        }
        Rhai::ErrorMismatchDataType(wanted, found, _) | Rhai::ErrorMismatchOutputType(wanted, found, _) => {
            let diagnostic = Diagnostic::error(format!("expected {}, found {}", kind(&wanted), kind(&found)));
            if wanted == "bool" {
                diagnostic.hint("a condition is `true` or `false`, as in `card != ()` or `n > 0`")
            } else {
                diagnostic
            }
        }
        Rhai::ErrorArrayBounds(len, index, _) => {
            Diagnostic::error(format!("there is no item {index} in this array, which holds {len}"))
                .hint("items count from 0")
        }
        Rhai::ErrorIndexingType(what, _) => Diagnostic::error(format!(
            "{} cannot be indexed like this",
            kind(what.split(' ').next().unwrap_or(""))
        )),
        Rhai::ErrorFor(_) => Diagnostic::error("`for` needs an array, a zone or a range"),
        Rhai::ErrorDataRace(..) => {
            Diagnostic::error("a closure cannot use the variable that its own chain starts from")
                .hint("name the first part with `let`, then call the closure on that")
        }
        Rhai::ErrorArithmetic(what, _) if what.contains("zero") => Diagnostic::error("this divides by zero"),
        Rhai::ErrorArithmetic(what, _) if what.contains("overflow") => {
            Diagnostic::error("this number is too large for an integer")
        }
        Rhai::ErrorAssignmentToConstant(..) | Rhai::ErrorNonPureMethodCallOnConstant(..) => {
            Diagnostic::error("a `const` cannot be changed")
                .hint("what must last between calls is a value in TOML")
        }
        other => Diagnostic::error(lower_first(&other.to_string())),
    };
    (diagnostic, position)
}

/// From a signature such as `+ (card, i64)`.
fn unfit_call(signature: &str) -> Diagnostic {
    let (name, args) = signature.split_once(" (").unwrap_or((signature, ")"));
    if name.contains('$') {
        return Diagnostic::error("this closure is called with the wrong number of arguments");
    }
    let args = args.strip_suffix(')').unwrap_or(args);
    let kinds: Vec<String> = args.split(", ").filter(|arg| !arg.is_empty()).map(kind).collect();
    let error = match kinds.as_slice() {
        [] => Diagnostic::error(format!("there is no function `{name}` that fits here")),
        _ => Diagnostic::error(format!("`{name}` does not work on {}", series(&kinds, "and"))),
    };
    match args.split(", ").collect::<Vec<_>>().as_slice() {
        ["zone", ..] => error.hint("`cards(zone)` gives its cards as an array"),
        args if args.contains(&"card") => {
            error.hint("use one of the card's params or values, as in `card.power`")
        }
        args if args.contains(&"()") => error.hint("`()` means none: check for it first with `!= ()`"),
        _ => error,
    }
}

pub fn kind(rhai_type: &str) -> String {
    match rhai_type {
        known if let Some(kind) = Kind::with_type_name(known) => kind.in_words().to_owned(),
        "f64" => "a decimal".to_owned(),
        "Fn" => "a function".to_owned(),
        text if text.to_lowercase().contains("string") => Kind::String.in_words().to_owned(),
        handle if handle.ends_with("Handle") => {
            kind(&handle.rsplit("::").next().unwrap_or("").replace("Handle", "").to_lowercase())
        }
        other => format!("a {other}"),
    }
}

fn lower_first(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().map(|first| first.to_lowercase().chain(characters).collect()).unwrap_or_default()
}
