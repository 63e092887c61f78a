//! Booleans, as spreadsheets write them in each language.

use crate::content::names::lists;

/// As spreadsheets in other languages save a checkbox.
pub(super) const TRUE: &str =
    "WAHR VRAI VERDADERO VERDADEIRO VERO WAAR PRAWDA PRAVDA SANT SAND SANN TOSI IGAZ DOĞRU ИСТИНА";
pub(super) const FALSE: &str =
    "FALSCH FAUX FALSO ONWAAR FAŁSZ NEPRAVDA FALSKT FALSK USANN EPÄTOSI HAMIS YANLIŞ ЛОЖЬ";

pub fn flag(text: &str) -> Option<bool> {
    let foreign = || lists(TRUE, text).then_some(true).or(lists(FALSE, text).then_some(false));
    text.to_lowercase().parse().ok().or_else(foreign)
}
