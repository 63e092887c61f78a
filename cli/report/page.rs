//! A report as one page that stands alone.

use maud::{Markup, html};

use super::charts;
use super::findings::{Part, Report, aligned};
use crate::art::document;
use crate::text::inert;

pub fn render(report: &Report) -> String {
    let body = html! {
        main {
            p.kicker { (inert(&report.title)) }
            h1 { (inert(&report.lead)) }
            p { (inert(&report.conditions)) }
            @for each in &report.parts { (part(each)) }
        }
    };
    document(&report.title, include_str!("page.css"), body)
}

fn part(part: &Part) -> Markup {
    let figure = |title: &str, chart: Markup| html! { figure { figcaption { (inert(title)) } (chart) } };
    match part {
        Part::Remark(text) => html! { p { (inert(text)) } },
        Part::Intervals { rows, .. } if rows.is_empty() => html! {},
        Part::Intervals { title, rows, baseline, is_change } => {
            figure(title, charts::intervals(rows, *baseline, *is_change))
        }
        Part::Distributions { title, series } => figure(title, charts::distributions(series)),
        Part::Table(headings, rows) => table(headings, rows),
        Part::SideBySide { title, logs, commands } => figure(title, side_by_side(logs, commands)),
    }
}

fn table(headings: &[&str], rows: &[Vec<String>]) -> Markup {
    let class = |heading: &str, cell: &str| match (heading.starts_with('>'), cell.starts_with(' ')) {
        (true, _) => "number",
        (false, true) => "split",
        (false, false) => "word",
    };
    html! {
        div.scroll {
            table {
                tr {
                    @for heading in headings { th class=(class(heading, "")) { (heading.trim_start_matches('>')) } }
                }
                @for row in rows {
                    tr {
                        @for (cell, heading) in row.iter().zip(headings) { td class=(class(heading, cell)) { (inert(cell)) } }
                    }
                }
            }
        }
    }
}

fn side_by_side(logs: &[Vec<String>; 2], commands: &[String; 2]) -> Markup {
    let rows = aligned(logs).into_iter().chain([([commands[0].as_str(), commands[1].as_str()], false)]);
    html! {
        table.logs {
            tr { th { "before" } th { "after" } }
            @for ([before, after], differs) in rows {
                tr class=(if differs { "differs" } else { "same" }) { td { (inert(before)) } td { (inert(after)) } }
            }
        }
    }
}
