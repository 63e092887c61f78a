//! Hashes of values that are the same in every process.

use crate::base::value::Value;
use crate::rules::Ruleset;

pub(super) fn hash_of_text(text: &str) -> u64 {
    text.bytes().fold(7, |hash: u64, byte| hash.wrapping_mul(0x0100_0000_01B3) ^ u64::from(byte))
}

/// A value's bits, without the numbering of strings and cards.
pub fn stable_bits(rules: &Ruleset, value: Value) -> u64 {
    match value {
        Value::Text(text) => hash_of_text(&rules.definition.strings.get(text)),
        Value::Card(_) => 1 << 62,
        Value::Kept(list) => 1 << 59 | list.hash(),
        Value::Ability(ability) => 1 << 58 | ability.index() as u64,
        Value::Seat(_) => 1 << 61 | value.bits(),
        Value::Zone(_) => 1 << 57 | value.bits(),
        Value::Effect(_) => 1 << 56,
        Value::True | Value::False => 1 << 60 | value.bits(),
        other => other.bits(),
    }
}
