//! How long a game runs and what it costs, from a few games between random players.
//!
//! It depends on the content alone, so every machine derives the same limits and budgets from it.

use crate::learn::keys::{Keys, Words};
use cardwright_core::base::value::Value;
use std::cell::RefCell;
use std::rc::Rc;

use cardwright_core::base::rng::mix;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::{Redraw, State};

use crate::random;

const GAMES: u64 = 32;
/// No new game is started after this much work.
const MAX_WORK: u64 = 20_000_000;
const STREAM: u64 = 0x5E7 << 48;

#[derive(Default)]
pub struct Survey {
    /// Of the games that came to an end.
    pub endings: Vec<Ending>,
    pub most_turns: u32,
    /// These are means over all the games.
    pub questions: u64,
    pub work: u64,
    pub deriving_work: u64,
    /// A hash of the prompts and of the texts among the options, as a learner would know them. 0 unless it is asked for.
    pub texts: u64,
}

struct Surveyor<'a> {
    rules: &'a Ruleset,
    keys: Option<Keys>,
    texts: u64,

    seed: u64,
    questions: u64,
    deriving_work: u64,
}

impl Redraw for Surveyor<'_> {}

impl Driver for Surveyor<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        self.questions += 1;
        if let Some(keys) = &mut self.keys {
            let Words { stem, number, .. } = keys.words(self.rules, ask.prompt.as_key());
            let options = ask.options.iter().filter(|option| matches!(option, Value::Text(_)));
            let hashes = options.map(|&option| keys.value(self.rules, option));
            self.texts = hashes.chain([stem, number.unwrap_or(-1) as u64]).fold(self.texts, mix);
        }

        self.deriving_work += if self.wants_derived_values(ask) { ask.derived.work } else { 0 };
        Ok(random::pick(ask, random::word(self.seed, state, ask.seat)))
    }

    fn wants_derived_values(&self, _: &Ask) -> bool {
        self.deriving_work < MAX_WORK
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl Survey {
    pub fn of(rules: &Ruleset) -> Self {
        Self::take(rules, None)
    }

    pub fn with_texts(rules: &Ruleset) -> Self {
        Self::take(rules, Some(Keys::new(rules)))
    }

    fn take(rules: &Ruleset, keys: Option<Keys>) -> Self {
        let driver = Rc::new(RefCell::new(Surveyor {
            rules,
            keys,
            texts: 0,
            seed: 0,
            questions: 0,
            deriving_work: 0,
        }));

        let mut machine = Machine::sharing(rules, State::new(rules, 0), driver.clone());
        let (mut survey, mut games) = (Self::default(), 0);
        while games < GAMES && survey.work + driver.borrow().deriving_work < MAX_WORK {
            let seed = mix(STREAM, games);
            (machine.cx.state, driver.borrow_mut().seed) = (State::new(rules, seed), seed);
            let ending = machine.play_out();
            let progress = machine.cx.state.progress();
            survey.work += progress.cost() + ending.as_ref().err().map_or(0, |halt| halt.wasted_work());
            if let Ok(ending) = ending {
                survey.most_turns = survey.most_turns.max(progress.turn);
                survey.endings.push(ending);
            }
            games += 1;
        }
        let Surveyor { questions, deriving_work, texts, .. } = *driver.borrow();
        Self {
            questions: questions.div_ceil(games),
            work: survey.work / games,
            deriving_work: deriving_work / games,
            texts,
            ..survey
        }
    }
}
