//! Charts as inline SVG.

use cardwright_engine::internal::balance::Verdict;
use cardwright_engine::internal::statistics::Histogram;
use maud::{Markup, html};

use super::findings::{Estimate, percent, points, verdict_name};
use crate::art::tenths;
use crate::text::inert;

const WIDTH: f64 = 720.0;
const SERIES_COLORS: [&str; 6] = ["#2160c4", "#d9660f", "#0d8584", "#c9368a", "#5d6672", "#b58500"];
const MAX_BARS: i128 = 48;

/// Round numbers that cover a range in at most eight steps.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let steps = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5];
    let step = steps.into_iter().find(|step| (high - low) / step <= 7.0).unwrap_or(1.0);
    let first = (low / step).floor() as i32;
    (first..=((high / step).ceil() as i32).max(first + 1)).map(|count| f64::from(count) * step).collect()
}

/// `anchor` is the end of the text that lies at `x`. A name is set in darker ink.
fn label([x, y]: [f64; 2], anchor: &str, is_name: bool, text: &str) -> Markup {
    html! { text.name[is_name] x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) { (inert(text)) } }
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], color: &str, width: f64) -> Markup {
    html! {
        path d=(format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}")) stroke=(color) stroke-width=(width) stroke-linecap="round" {}
    }
}

fn rectangle([x, y]: [f64; 2], width: f64, height: f64, color: &str) -> Markup {
    html! { rect x=(tenths(x)) y=(tenths(y)) width=(tenths(width)) height=(tenths(height)) fill=(color) {} }
}

/// A dot and its 95% interval for each row, against a baseline.
pub fn intervals(rows: &[Estimate], baseline: f64, is_change: bool) -> Markup {
    let ends = || rows.iter().flat_map(|row| row.interval).chain([baseline]);
    let ticks = ticks(ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max));
    let (left, right, bottom) = (150.0, WIDTH - 130.0, 10.0 + 26.0 * rows.len() as f64);
    let x = |value: f64| left + (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]) * (right - left);
    let show = if is_change { points } else { percent };
    let color = |row: &Estimate| match row.verdict {
        Some(Verdict::Strong) => "#d9660f",
        Some(Verdict::Weak) | None => "#2160c4",
        Some(_) => "#5d6672",
    };
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (bottom + 24.0) } role="img" {
            @for &tick in &ticks {
                (line([x(tick), 2.0], [x(tick), bottom], "#ece9e1", 1.0))
                (label([x(tick), bottom + 16.0], "middle", false, &show(tick).replace(".0", "").replace("+0", "0")))
            }
            (line([x(baseline), 2.0], [x(baseline), bottom], "#565e6a", 1.2))
            @for (index, row) in rows.iter().enumerate() {
                @let y = 19.0 + 26.0 * index as f64;
                (label([left - 14.0, y + 4.0], "end", true, crate::output::fitted(&row.name, 19).trim_end()))
                (line([x(row.interval[0]), y], [x(row.interval[1]), y], color(row), 2.5))
                circle cx=(tenths(x(row.value))) cy=(y) r="5" fill=(color(row)) {}
                (label([right + 56.0, y + 4.0], "end", true, &show(row.value)))
                (label([right + 66.0, y + 4.0], "start", false, &row.verdict.map(verdict_name).unwrap_or_default()))
            }
        }
    }
}

/// The share of each value, with the series' bars side by side.
pub fn distributions(series: &[(String, Histogram)]) -> Markup {
    let values = || series.iter().flat_map(|(_, counts)| counts.0.keys()).map(|&value| i128::from(value));
    let (low, high) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
    let span = (high - low) / MAX_BARS + 1;
    let bins = ((high - low) / span + 1) as usize;
    let shares = series.iter().map(|(_, counts)| {
        let (mut shares, total) =
            (vec![0.0; bins], counts.0.values().map(|&count| count as f64).sum::<f64>().max(1.0));
        counts.0.iter().for_each(|(&value, &count)| {
            shares[((i128::from(value) - low) / span) as usize] += count as f64 / total
        });
        shares
    });
    let shares: Vec<Vec<f64>> = shares.collect();
    let ticks = ticks(0.0, shares.iter().flatten().copied().fold(0.0, f64::max));
    let (left, top, bottom) = (48.0, 30.0, 200.0);
    let y = |share: f64| bottom - share / ticks[ticks.len() - 1] * (bottom - top);
    let step = (WIDTH - left - 8.0) / bins as f64;
    let bar = (0.8 * step / series.len() as f64).min(40.0);
    let middle = |bin: usize| left + (bin as f64 + 0.5) * step;
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (bottom + 24.0) } role="img" {
            @for &tick in &ticks {
                (line([left, y(tick)], [WIDTH - 8.0, y(tick)], "#ece9e1", 1.0))
                (label([left - 6.0, y(tick) + 4.0], "end", false, &percent(tick).replace(".0", "")))
            }
            @for bin in (0..bins).step_by(bins.div_ceil(16)) {
                (label([middle(bin), bottom + 17.0], "middle", false, &(low + bin as i128 * span).to_string()))
            }
            @for (index, ((name, _), shares)) in series.iter().zip(&shares).enumerate() {
                @let color = SERIES_COLORS[index % SERIES_COLORS.len()];
                @let offset = (index as f64 - series.len() as f64 / 2.0) * bar;
                @for (bin, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                    (rectangle([middle(bin) + offset, y(share)], bar, bottom - y(share), color))
                }
                @let key = left + index as f64 * (WIDTH - left) / series.len().max(5) as f64;
                (rectangle([key, 4.0], 11.0, 11.0, color))
                (label([key + 16.0, 14.0], "start", true, name))
            }
        }
    }
}
