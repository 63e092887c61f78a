//! The picture of a card that has no art: its symbols, or its initial.

use cardwright_core::base::wording::sanitize;
use cardwright_core::content::look::Symbol;
use cardwright_core::observe::appearance::{Appearance, Fill};
use maud::{Markup, html};

use crate::tenths;
use crate::typeset::{Area, Typesetter};

pub fn emblem(look: &Appearance, area: Area, setter: &mut Typesetter) -> Markup {
    let centre = area.top + area.height / 2.0;
    let Some(symbol) = &look.symbol else {
        return monogram(&look.title, [area.middle, centre], area.width.min(area.height) / 2.0, setter);
    };
    // Up to three go in one line, along the area's longer side; more go in pairs.
    let (count, height) = (look.count.max(1), symbol.height as f64);
    let lanes = if count > 3 { 2 } else { 1 };
    let (columns, rows) = if area.height >= area.width {
        (lanes, count.div_ceil(lanes))
    } else {
        (count.div_ceil(lanes), lanes)
    };
    let gap = 8.0;
    let scale = (area.width / (columns as f64 * (100.0 + gap) - gap))
        .min(area.height / (rows as f64 * (height + gap) - gap));
    let scale = if count > 1 && !look.value.is_empty() { scale.min(0.62) } else { scale };
    let step = if look.value.is_empty() || rows == 1 {
        (height + gap) * scale
    } else {
        (area.height - height * scale) / (rows - 1) as f64
    };
    let place = |index: usize| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let x =
            area.middle + (column as f64 - (in_row - 1) as f64 / 2.0) * (100.0 + gap) * scale - 50.0 * scale;
        let y = centre + (row as f64 - (rows - 1) as f64 / 2.0) * step - height * scale / 2.0;
        shape(look, symbol, x, y, scale)
    };
    html! {
        @if look.fill == Fill::Striped {
            pattern id=(stripes_id(look)) width="5" height="8" patternUnits="userSpaceOnUse" {
                path d="M1 0v8" stroke="currentColor" stroke-width="1.5" {}
            }
        }
        @for index in 0..look.count { (place(index)) }
    }
}

fn stripes_id(look: &Appearance) -> String {
    format!("stripes-{}", look.color.trim_start_matches('#'))
}

pub fn shape(look: &Appearance, symbol: &Symbol, x: f64, y: f64, scale: f64) -> Markup {
    let fill = match look.fill {
        Fill::Striped => format!("url(#{})", stripes_id(look)),
        Fill::Outline => "none".to_owned(),
        _ => "currentColor".to_owned(),
    };
    html! {
        path transform=(format!("translate({x:.1} {y:.1}) scale({scale:.3})")) d=(sanitize(&symbol.path))
            fill=(fill) fill-rule="evenodd" stroke="currentColor" stroke-width="3" stroke-linejoin="round" {}
    }
}

/// An initial in a seal.
fn monogram(title: &str, [x, y]: [f64; 2], radius: f64, setter: &mut Typesetter) -> Markup {
    let initial: String =
        title.chars().find(|c| c.is_alphanumeric()).into_iter().flat_map(char::to_uppercase).collect();
    let side = 1.5 * radius;
    html! {
        @for angle in [0, 45] {
            rect x=(tenths(x - side / 2.0)) y=(tenths(y - side / 2.0)) width=(tenths(side)) height=(tenths(side))
                rx="6" fill="currentColor" transform=(format!("rotate({angle} {x:.1} {y:.1})")) {}
        }
        circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(0.66 * radius)) fill="none" stroke="#fff" stroke-width="2" {}
        (setter.bold(&initial, Area::around([x, y], radius, radius), 0.8 * radius, "#fff").0)
    }
}
