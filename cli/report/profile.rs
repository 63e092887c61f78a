//! The table of `simulate --profile`.

use cardwright_core::base::wording::{grouped, plural};
use cardwright_lab::simulate::FunctionWork;
use cardwright_lab::statistics::ratio;

use super::layout::{Part, percent};

const MAX_ROWS: usize = 20;

/// `profile` has the busiest function first.
pub fn parts(profile: &[FunctionWork], games: u64) -> [Part; 2] {
    let total: u64 = profile.iter().map(|row| row.spent.work).sum();
    let rows = profile.iter().take(MAX_ROWS).map(|FunctionWork { function, file, line, spent }| {
        vec![
            function.clone(),
            percent(ratio(spent.work as f64, total)),
            format!("{:.1}", ratio(spent.calls as f64, games)),
            if spent.interpreted == 0 {
                String::new()
            } else {
                percent(ratio(spent.interpreted as f64, spent.work))
            },
            format!("{file}:{line}"),
        ]
    });
    let mut remark = format!(
        "A game takes {} units of work. A function's share leaves out the functions and hooks that it calls.",
        grouped(total / games.max(1))
    );
    if profile.len() > MAX_ROWS {
        remark += &format!(" `--json` lists all {}.", plural(profile.len(), "function"));
    }
    if profile.iter().any(|row| row.spent.interpreted > 0) {
        remark += " Interpreted work takes some 30 times as long, and includes the helpers called; `check` says why.";
    }
    [
        Part::Table(vec!["function", ">work", ">calls a game", ">interpreted", "at"], rows.collect()),
        Part::Remark(remark),
    ]
}
