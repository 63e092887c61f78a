//! The other players in the training of a bot that starts from a script.

use cardwright_core::base::ids::SeatSet;
use cardwright_core::base::rng::Rng;
use cardwright_core::rules::Ruleset;

use super::model::Model;
use crate::scripted::Scripted;

#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub script: &'a str,
    /// A bot that has taught itself, unless the game has only one side. A bot that met only the script and itself
    /// would learn to exploit that one plan, and lose to any other.
    pub rival: Option<&'a Model>,
}

/// The cast at one table. The network that is being trained has the seats that are left.
pub struct Partners<'a> {
    pub cast: Cast<'a>,
    pub scripted: Scripted<'a>,
    /// Whether the network is to copy the script in its own seats.
    pub is_copied: bool,
    pub scripts_seats: SeatSet,
    pub rivals_seats: SeatSet,
}

impl<'a> Partners<'a> {
    pub fn new(rules: &'a Ruleset, cast: Cast<'a>, is_copied: bool) -> Self {
        let scripted = Scripted::new(rules, false, None);
        Self { cast, scripted, is_copied, scripts_seats: SeatSet::NONE, rivals_seats: SeatSet::NONE }
    }

    /// A third of the games are against the script, a third against the rival, and a third are self-play.
    pub fn draw_seats(&mut self, rules: &Ruleset, rng: &mut Rng) {
        let others = rules
            .sides()
            .nth(rng.below(rules.sides().count()))
            .map_or(SeatSet::NONE, |own| rules.everyone - own);
        (self.scripts_seats, self.rivals_seats) = match rng.below(3) {
            0 if !self.is_copied => (others, SeatSet::NONE),
            1 => (SeatSet::NONE, others),
            _ => (SeatSet::NONE, SeatSet::NONE),
        };
    }
}
