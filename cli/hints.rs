//! What `hint` gives away, in the terminal and the browser.

use cardwright_engine::Question;
use cardwright_engine::internal::{Player, Session, choose};

/// Advice for one question. Of a group, each hint gives away one more card.
#[derive(Default)]
pub struct Hints {
    advice: Option<Vec<usize>>,
    given: usize,
}

impl Hints {
    pub fn next(&mut self, session: &Session, question: &Question) -> &[usize] {
        let advice =
            self.advice.get_or_insert_with(|| choose(session, Player::Strong).unwrap_or_default().to_vec());
        self.given =
            if question.groups.is_some() { (self.given + 1).min(advice.len()) } else { advice.len() };
        &advice[..self.given]
    }
}
