//! What to say of a game that passes a limit on its turns, its work or its cards.

use std::collections::BTreeSet;

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, IdVec, TypeId};
use crate::base::limits;
use crate::base::wording::{grouped, plural, series};

/// A type must be played or made this often before it is worth naming.
const OFTEN: u64 = 50;

const NEVER_OVER: &str = "this never became true; if players can put off the end, let it cap `game().turn`";

impl Context<'_> {
    #[cold]
    pub fn endless_game(&self) -> Diagnostic {
        let rules = self.rules;
        let message =
            format!("the game is still not over after the limit of {} turns", grouped(limits::TURNS.into()));
        let place = rules.program.functions[rules.entries.is_over].place.clone();
        let mut error = Diagnostic::limit(message).overlong().at(place).hint(NEVER_OVER);
        for zone in
            rules.zone_ids().filter(|&zone| rules.zone_kind(zone).logged && !self.state.zone(zone).is_empty())
        {
            let cards = self.state.zone(zone);
            let types = cards.iter().map(|&card| {
                format!("`{}`", rules.definition.types[self.state.omniscient().card_type(card)].id)
            });
            let types: Vec<String> = types.collect::<BTreeSet<_>>().into_iter().take(6).collect();
            error = error.note(format!(
                "{} still holds {}: {}",
                rules.zone_path(zone),
                plural(cards.len(), "card"),
                series(&types, "and")
            ));
        }
        error
    }

    #[cold]
    pub fn overworked(&self) -> Diagnostic {
        let (progress, rules) = (self.state.progress(), self.rules);
        if progress.work + limits::STEP_WORK <= limits::GAME_WORK {
            let limit = format!("a turn may do {} units of work", grouped(limits::STEP_WORK));
            return Diagnostic::limit("this turn does too much work")
                .hint("does a loop here never end?")
                .note(limit);
        }
        // No one place did the work of a whole game, least of all the one that happens to be running.
        let error = Diagnostic::limit(format!(
            "this game does too much work: it passes the limit of {} units after {}",
            grouped(limits::GAME_WORK),
            plural(progress.turn, "turn")
        ))
        .overlong();
        let plays = self.by_type(|card| self.state.omniscient().plays(card).into());
        match plays.first().filter(|(_, count)| 2 * count > progress.turn.into()) {
            Some(&(card_type, _)) => {
                let effect = rules.program.hooks.on_play.of_type(card_type);
                let place = effect.map_or(&rules.definition.types[card_type].place, |hook| {
                    &rules.program.functions[hook].place
                });
                error.at(place.clone()).hint("does this card keep the game from ending?")
            }
            None => error.at(rules.program.functions[rules.entries.is_over].place.clone()).hint(NEVER_OVER),
        }
    }

    /// Adds the cards that the game was spent on.
    #[cold]
    pub fn with_busiest_cards(&self, mut error: Diagnostic) -> Diagnostic {
        let lists = [
            ("played", "time", self.by_type(|card| self.state.omniscient().plays(card).into())),
            ("made", "card", self.by_type(|_| 1)),
        ];
        for (verb, unit, counts) in lists.into_iter().filter(|(.., counts)| !counts.is_empty()) {
            let named = |&(card_type, count): &(TypeId, u64)| {
                format!("`{}` ({})", self.rules.definition.types[card_type].id, plural(count, unit))
            };
            error = error.note(format!(
                "the game mostly {verb} {}",
                series(&Vec::from_iter(counts.iter().map(named)), "and")
            ));
        }
        error
    }

    /// The few types with the highest counts, the highest first.
    fn by_type(&self, count: impl Fn(CardId) -> u64) -> Vec<(TypeId, u64)> {
        let mut counts = IdVec::<TypeId, u64>::from(vec![0; self.rules.definition.types.len()]);
        self.state.card_ids().for_each(|card| counts[self.state.omniscient().card_type(card)] += count(card));
        let least = OFTEN.max(counts.iter().max().map_or(0, |most| most / 10));
        let mut often: Vec<(TypeId, u64)> =
            counts.into_iter_enumerated().filter(|&(_, count)| count >= least).collect();
        often.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        often.truncate(4);
        often
    }

    #[cold]
    pub fn hook_loop(&self) -> Diagnostic {
        let mut links = Vec::new();
        for frame in &self.calls.frames[self.calls.frames.len() / 2..] {
            let function = &self.rules.program.functions[frame.function];
            let owner = frame.card.map_or("the rules".to_owned(), |(_, card_type)| {
                format!("card `{}`", self.rules.definition.types[card_type].id)
            });
            links.push((format!("`{}` of {owner}", function.name), function.place.to_string()));
        }
        links.sort();
        links.dedup();
        links.truncate(8);
        let names: Vec<&String> = links.iter().map(|(name, _)| name).collect();
        let verb = if names.len() == 1 { "sets itself off" } else { "set each other off" };
        let (who, most) = (series(&names, "and"), limits::NESTED_HOOKS);
        let error = Diagnostic::error(format!("{who} {verb} more than {most} hooks deep")).hint(
            "if that would never end, a check of `event.source` often breaks the loop; if it would, `queue` in place of `emit` does not nest",
        );
        links
            .iter()
            .filter(|_| names.len() > 1)
            .fold(error, |error, (name, place)| error.note(format!("{name} is at {place}")))
    }
}
