//! A report as one page that stands alone.

use super::charts;
use super::findings::{Part, Report, aligned};
use crate::art::{document, escape};

pub fn render(report: &Report) -> String {
    let title = escape(&report.title);
    let parts: String = report.parts.iter().map(part).collect();
    let body = format!(
        "<main><p class=\"kicker\">{title}</p><h1>{}</h1><p>{}</p>\n{parts}</main>\n",
        escape(&report.lead),
        escape(&report.conditions)
    );
    document(&title, include_str!("page.css"), &body)
}

fn part(part: &Part) -> String {
    let figure = |title: &str, chart: String| {
        format!("<figure><figcaption>{}</figcaption>{chart}</figure>\n", escape(title))
    };
    match part {
        Part::Remark(text) => format!("<p>{}</p>\n", escape(text)),
        Part::Intervals { rows, .. } if rows.is_empty() => String::new(),
        Part::Intervals { title, rows, baseline, is_change } => {
            figure(title, charts::intervals(rows, *baseline, *is_change))
        }
        Part::Distributions { title, series } => figure(title, charts::distributions(series)),
        Part::Table(headings, rows) => {
            let row = |tag: &str, cells: &mut dyn Iterator<Item = &str>| -> String {
                let cell = |(cell, heading): (&str, &&str)| {
                    let class = if heading.starts_with('>') {
                        "number"
                    } else if cell.starts_with(' ') {
                        "split"
                    } else {
                        "word"
                    };
                    format!("<{tag} class=\"{class}\">{}</{tag}>", escape(cell))
                };
                format!("<tr>{}</tr>\n", cells.zip(*headings).map(cell).collect::<String>())
            };
            let head = row("th", &mut headings.iter().map(|heading| heading.trim_start_matches('>')));
            let body: String =
                rows.iter().map(|cells| row("td", &mut cells.iter().map(String::as_str))).collect();
            format!("<div class=\"scroll\"><table>{head}{body}</table></div>\n")
        }
        Part::SideBySide { title, logs, commands } => {
            let row = |([before, after], differs): ([&str; 2], bool)| {
                format!(
                    "<tr class=\"{}\"><td>{}</td><td>{}</td></tr>\n",
                    if differs { "differs" } else { "same" },
                    escape(before),
                    escape(after)
                )
            };
            let rows: String = aligned(logs)
                .into_iter()
                .chain([([commands[0].as_str(), commands[1].as_str()], false)])
                .map(row)
                .collect();
            figure(
                title,
                format!("<table class=\"logs\"><tr><th>before</th><th>after</th></tr>{rows}</table>"),
            )
        }
    }
}
