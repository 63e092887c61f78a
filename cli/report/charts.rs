//! Charts as inline SVG.

use cardwright_engine::internal::balance::Verdict;
use cardwright_engine::internal::statistics::Histogram;

use super::findings::{Estimate, percent, points, verdict_name};
use crate::art::escape;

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

fn label(x: f64, y: f64, attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>", escape(text))
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], color: &str, width: f64) -> String {
    format!(
        "<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"{color}\" stroke-width=\"{width}\" stroke-linecap=\"round\"/>"
    )
}

fn chart(height: f64, body: &str) -> String {
    format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">{body}</svg>")
}

/// A dot and its 95% interval for each row, against a baseline.
pub fn intervals(rows: &[Estimate], baseline: f64, is_change: bool) -> String {
    let ends = || rows.iter().flat_map(|row| row.interval).chain([baseline]);
    let ticks = ticks(ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max));
    let (left, right, bottom) = (150.0, WIDTH - 130.0, 10.0 + 26.0 * rows.len() as f64);
    let x = |value: f64| left + (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]) * (right - left);
    let show = if is_change { points } else { percent };
    let mut body = String::new();
    for &tick in &ticks {
        body += &line([x(tick), 2.0], [x(tick), bottom], "#ece9e1", 1.0);
        body += &label(
            x(tick),
            bottom + 16.0,
            "text-anchor=\"middle\"",
            &show(tick).replace(".0", "").replace("+0", "0"),
        );
    }
    body += &line([x(baseline), 2.0], [x(baseline), bottom], "#565e6a", 1.2);
    for (index, row) in rows.iter().enumerate() {
        let y = 19.0 + 26.0 * index as f64;
        let color = match row.verdict {
            Some(Verdict::Strong) => "#d9660f",
            Some(Verdict::Weak) | None => "#2160c4",
            Some(_) => "#5d6672",
        };
        body += &label(
            left - 14.0,
            y + 4.0,
            "class=\"name\" text-anchor=\"end\"",
            crate::output::fitted(&row.name, 19).trim_end(),
        );
        body += &line([x(row.interval[0]), y], [x(row.interval[1]), y], color, 2.5);
        body += &format!("<circle cx=\"{:.1}\" cy=\"{y}\" r=\"5\" fill=\"{color}\"/>", x(row.value));
        body += &label(right + 56.0, y + 4.0, "class=\"name\" text-anchor=\"end\"", &show(row.value));
        body += &label(right + 66.0, y + 4.0, "", &row.verdict.map(verdict_name).unwrap_or_default());
    }
    chart(bottom + 24.0, &body)
}

/// The share of each value, with the series' bars side by side.
pub fn distributions(series: &[(String, Histogram)]) -> String {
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
    let mut body = String::new();
    for &tick in &ticks {
        body += &line([left, y(tick)], [WIDTH - 8.0, y(tick)], "#ece9e1", 1.0);
        body += &label(left - 6.0, y(tick) + 4.0, "text-anchor=\"end\"", &percent(tick).replace(".0", ""));
    }
    for bin in (0..bins).step_by(bins.div_ceil(16)) {
        body += &label(
            left + (bin as f64 + 0.5) * step,
            bottom + 17.0,
            "text-anchor=\"middle\"",
            &(low + bin as i128 * span).to_string(),
        );
    }
    for (index, ((name, _), shares)) in series.iter().zip(&shares).enumerate() {
        let color = SERIES_COLORS[index % SERIES_COLORS.len()];
        let rectangle = |x: f64, y: f64, width: f64, height: f64| {
            format!(
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{color}\"/>"
            )
        };
        for (bin, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            body += &rectangle(
                left + (bin as f64 + 0.5) * step + (index as f64 - series.len() as f64 / 2.0) * bar,
                y(share),
                bar,
                bottom - y(share),
            );
        }
        let key = left + index as f64 * (WIDTH - left) / series.len().max(5) as f64;
        body += &(rectangle(key, 4.0, 11.0, 11.0) + &*label(key + 16.0, 14.0, "class=\"name\"", name));
    }
    chart(bottom + 24.0, &body)
}
