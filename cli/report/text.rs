//! A report in the terminal.

use super::findings::{Part, Report, aligned};
use crate::output::{self, BAD, BOLD, DIM, GOOD, fitted, paint};

const MAX_LOG_LINES: usize = 24;

pub fn render(report: &Report) -> String {
    let lead: Vec<String> = output::wrapped(&report.lead).lines().map(|line| paint(BOLD, line)).collect();
    let heading = format!("{}\n{}", lead.join("\n"), paint(DIM, &report.conditions));
    let parts = report.parts.iter().filter_map(|part| match part {
        Part::Table(headings, rows) => Some(output::table(headings, rows)),
        Part::Remark(text) => Some(output::wrapped(text)),
        Part::SideBySide { title, logs, commands } => Some(side_by_side(title, logs, commands)),
        Part::Intervals { .. } | Part::Distributions { .. } => None,
    });
    [heading].into_iter().chain(parts).collect::<Vec<_>>().join("\n\n")
}

fn side_by_side(title: &str, logs: &[Vec<String>; 2], commands: &[String; 2]) -> String {
    let width = (output::terminal_width().clamp(40, 140) - 3) / 2;
    let mut lines = vec![paint(BOLD, title), paint(DIM, &format!("{}   after", fitted("before", width)))];
    let rows = aligned(logs);
    let first_change = rows.iter().position(|(_, differs)| *differs).unwrap_or(0);
    for (pair, differs) in rows.into_iter().skip(first_change.saturating_sub(6)) {
        let sides =
            pair.map(|line| textwrap::wrap(line, textwrap::Options::new(width).subsequent_indent("      ")));
        let (mark, styles) = if differs { ("≠", [BAD, GOOD]) } else { ("│", [DIM, DIM]) };
        for row in 0..sides[0].len().max(sides[1].len()) {
            let [left, right] = [0, 1].map(|side| sides[side].get(row).map_or("", |line| line));
            lines.push(format!(
                "{} {mark} {}",
                paint(styles[0], &fitted(left, width)),
                paint(styles[1], right)
            ));
        }
    }
    if lines.len() > MAX_LOG_LINES {
        lines.truncate(MAX_LOG_LINES);
        lines.push(paint(DIM, "..."));
    }
    format!(
        "{}\n\n{}",
        lines.join("\n"),
        output::plain(&format!("before: {}\nafter:  {}", commands[0], commands[1]))
    )
}
