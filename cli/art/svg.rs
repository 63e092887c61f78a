//! Draws one card, at four units to the millimetre.

use base64::Engine;
use cardwright_engine::{Appearance, Fill, Symbol};
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{palette, tenths};
use crate::text::inert;

const WIDTH: f64 = 252.0;
const HEIGHT: f64 = 352.0;
const MIDDLE: f64 = WIDTH / 2.0;
/// The width of an average letter, as a share of the font's size. It errs on the wide side.
const LETTER: f64 = 0.57;
const BOLD_LETTER: f64 = 0.68;
const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const DARK: &str = "#1e2229";

#[derive(Clone, Copy)]
struct Area {
    top: f64,
    width: f64,
    height: f64,
}

#[derive(Clone, Copy)]
struct Pen {
    fill: &'static str,
    weight: Option<u16>,
    class: Option<&'static str>,
    family: Option<&'static str>,
}

const BODY: Pen = Pen { fill: DARK, weight: None, class: None, family: None };
const BOLD: Pen = Pen { fill: "currentColor", weight: Some(700), ..BODY };
const FIGURE: Pen = Pen { weight: Some(800), ..BOLD };
const WHITE: Pen = Pen { fill: "#fff", ..BOLD };

/// The middles of the figures in the corners, which lie over the picture's own corners on a card with text.
const CORNERS: [(f64, f64); 4] = [(36.0, 96.0), (216.0, 96.0), (36.0, 186.0), (216.0, 186.0)];
const CORNERS_OF_A_PICTURE: [(f64, f64); 4] = [(36.0, 36.0), (216.0, 36.0), (36.0, 316.0), (216.0, 316.0)];

pub fn is_picture(look: &Appearance) -> bool {
    look.title.is_empty() && look.about.is_empty() && (look.symbol.is_some() || look.art.is_some())
}

pub fn card(look: &Appearance, label: &str) -> Markup {
    let is_picture = is_picture(look);
    html! {
        svg xmlns=(NAMESPACE) class={ "face ink-" (look.color.trim_start_matches('#')) }
            viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } color=(palette::ink(&look.color))
            role="img" aria-label=(inert(label))
            font-family="Avenir Next,Segoe UI,Helvetica Neue,Arial,sans-serif" text-anchor="middle"
        {
            rect x=".5" y=".5" width="251" height="351" rx="14" fill="#fff" stroke="#d9d5cc" {}
            @if is_picture { (picture_card(look)) } @else { (text_card(look, label)) }
            (corners(look, if is_picture { CORNERS_OF_A_PICTURE } else { CORNERS }))
        }
    }
}

fn corners(look: &Appearance, middles: [(f64, f64); 4]) -> Markup {
    html! {
        @for (corner, (x, y)) in look.corners.iter().zip(middles) {
            @if let Some(corner) = corner {
                @let size = fitting_size(&corner.text, 42.0, 34.0);
                circle cx=(x) cy=(y) r="24" fill=(DARK) stroke="#fff" stroke-width="2" {}
                (text(x, y + 0.36 * size, size, WHITE, &corner.text))
            }
        }
    }
}

/// A part that the page takes out to draw by itself, with the box that it lies in.
fn part(class: &str, [x, y, width, height]: [f64; 4], content: Markup) -> Markup {
    html! { g class=(class) data-box=(format!("{x} {y} {width} {height}")) { (content) } }
}

fn emblem(look: &Appearance, area: Area) -> Markup {
    let around = [MIDDLE - area.width / 2.0 - 4.0, area.top - 4.0, area.width + 8.0, area.height + 8.0];
    part(
        "emblem",
        if look.art.is_some() { [8.0, 8.0, WIDTH - 16.0, HEIGHT - 16.0] } else { around },
        picture(look, area),
    )
}

fn text(x: f64, y: f64, size: f64, pen: Pen, content: &str) -> Markup {
    html! {
        text x=(tenths(x)) y=(tenths(y)) font-size=(tenths(size))
            class=[pen.class] font-weight=[pen.weight] font-family=[pen.family] fill=(pen.fill)
        { (inert(content)) }
    }
}

/// The largest size, up to `largest`, at which bold text fits `width` on one line.
fn fitting_size(content: &str, width: f64, largest: f64) -> f64 {
    (width / (BOLD_LETTER * content.width().max(1) as f64)).min(largest)
}

/// Centred lines, at the largest size that fits the area.
fn paragraph(content: &str, area: Area, largest: f64, letter: f64, pen: Pen) -> Markup {
    let content = inert(&content[..content.floor_char_boundary(1200)]);
    let longest_word = content.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0).min(16);
    let mut size = largest;
    loop {
        let columns = (area.width / (letter * size)) as usize;
        let lines = textwrap::wrap(&content, columns);
        let step = 1.2 * size;
        if lines.len() as f64 * step <= area.height && longest_word <= columns || size <= 7.0 {
            let shown = lines.len().min((area.height / step) as usize);
            let first = area.top + (area.height - shown as f64 * step) / 2.0 + 0.95 * size;
            return html! {
                @for (row, line) in lines[..shown].iter().enumerate() {
                    (text(MIDDLE, first + row as f64 * step, size, pen, line))
                }
            };
        }
        size -= 1.0;
    }
}

fn picture_card(look: &Appearance) -> Markup {
    let has_corners = !look.value.is_empty();
    let area = if has_corners {
        Area { top: 62.0, width: 128.0, height: 228.0 }
    } else {
        Area { top: 30.0, width: 184.0, height: 292.0 }
    };
    let corner = html! {
        (text(34.0, 55.0, fitting_size(&look.value, 56.0, 48.0), BOLD, &look.value))
        @if let Some(symbol) = &look.symbol {
            (part("pip", [17.0, 63.0, 34.0, 2.0 + 0.32 * symbol.height as f64], shape(look, symbol, 18.0, 64.0, 0.32)))
        }
    };
    let caption = Pen { class: Some("caption"), fill: DARK, ..BOLD };
    html! {
        (emblem(look, area))
        @if has_corners {
            (corner)
            g transform={ "rotate(180 " (MIDDLE) " " (HEIGHT / 2.0) ")" } { (corner) }
        }
        @if !look.caption.is_empty() {
            (text(MIDDLE, 343.0, fitting_size(&look.caption, 220.0, 28.0), caption, &look.caption))
        }
        (stats(look, 8.0))
    }
}

fn text_card(look: &Appearance, label: &str) -> Markup {
    let title = if look.title.is_empty() { label } else { &look.title };
    let emblem = |width| emblem(look, Area { top: 84.0, width, height: 108.0 });
    let figure = |x: f64, middle: f64, width, largest| {
        let size = fitting_size(&look.value, width, largest);
        text(x, middle + 0.36 * size, size, FIGURE, &look.value)
    };
    let top = if look.stats.is_empty() { 222.0 } else { 236.0 };
    html! {
        path d="M8 18a10 10 0 0 1 10-10h216a10 10 0 0 1 10 10v50h-236z" fill="currentColor" {}
        path d="M8 68h236v148h-236z" fill="currentColor" opacity=".1" {}
        rect x="8" y="8" width="236" height="336" rx="10" fill="none" stroke="currentColor" stroke-width="2" {}
        (paragraph(title, Area { top: 10.0, width: 224.0, height: 56.0 }, 34.0, BOLD_LETTER - 0.06, WHITE))
        @if let Some(art) = &look.art {
            (part("emblem art", [9.0, 68.0, WIDTH - 18.0, 148.0], image(art, 9.0, 68.0, WIDTH - 18.0, 148.0, "slice")))
            @if !look.value.is_empty() {
                circle cx="208" cy="104" r="28" fill="#fff" stroke="currentColor" stroke-width="3" {}
                (figure(208.0, 104.0, 46.0, 38.0))
            }
        } @else if look.value.is_empty() {
            (emblem(if look.corners.iter().any(Option::is_some) || look.count == 1 { 116.0 } else { 200.0 }))
        } @else {
            g transform="translate(-56)" { (emblem(92.0)) }
            (figure(180.0, 138.0, 112.0, 116.0))
        }
        (paragraph(&look.about, Area { top, width: 222.0, height: 340.0 - top }, 24.0, LETTER - 0.04, BODY))
        (stats(look, 200.0))
    }
}

/// The card's current values, on a ribbon.
fn stats(look: &Appearance, top: f64) -> Markup {
    let content = look.stats.join(" · ");
    let size = fitting_size(&content, 224.0, 23.0);
    let width = (content.width() as f64 * size * (BOLD_LETTER - 0.06) + 22.0).min(236.0);
    html! {
        @if !look.stats.is_empty() {
            rect x=(tenths(MIDDLE - width / 2.0)) y=(top) width=(tenths(width)) height="32" rx="16" fill=(DARK) {}
            (text(MIDDLE, top + 16.0 + 0.33 * size, size, WHITE, &content))
        }
    }
}

/// An author's SVG goes in as an image, in which browsers run no script and fetch nothing.
fn image(art: &str, x: f64, y: f64, width: f64, height: f64, fit: &str) -> Markup {
    let art = if art.contains("xmlns=") {
        art.to_owned()
    } else {
        art.replacen("<svg", &format!("<svg xmlns=\"{NAMESPACE}\""), 1)
    };
    html! {
        image x=(x) y=(y) width=(width) height=(height) preserveAspectRatio={ "xMidYMid " (fit) }
            href={ "data:image/svg+xml;base64," (base64::engine::general_purpose::STANDARD.encode(art)) } {}
    }
}

/// The card's art, its symbols or its monogram, centred in the area.
fn picture(look: &Appearance, area: Area) -> Markup {
    let centre = area.top + area.height / 2.0;
    let symbol = match (&look.art, &look.symbol) {
        (Some(art), _) => return image(art, 8.0, 8.0, WIDTH - 16.0, HEIGHT - 16.0, "meet"),
        (None, Some(symbol)) => symbol,
        (None, None) => return monogram(look, centre, area.width.min(area.height) / 2.0),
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
        let x = MIDDLE + (column as f64 - (in_row - 1) as f64 / 2.0) * (100.0 + gap) * scale - 50.0 * scale;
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

fn shape(look: &Appearance, symbol: &Symbol, x: f64, y: f64, scale: f64) -> Markup {
    let fill = match look.fill {
        Fill::Striped => format!("url(#{})", stripes_id(look)),
        Fill::Outline => "none".to_owned(),
        _ => "currentColor".to_owned(),
    };
    html! {
        path transform=(format!("translate({x:.1} {y:.1}) scale({scale:.3})")) d=(inert(&symbol.path))
            fill=(fill) fill-rule="evenodd" stroke="currentColor" stroke-width="3" stroke-linejoin="round" {}
    }
}

/// The emblem of a type that has none: its initial in a seal.
fn monogram(look: &Appearance, centre: f64, radius: f64) -> Markup {
    let initial: String =
        look.title.chars().find(|c| c.is_alphanumeric()).into_iter().flat_map(char::to_uppercase).collect();
    let (side, serif) = (1.5 * radius, Pen { family: Some("Georgia,serif"), ..WHITE });
    html! {
        @for angle in [0, 45] {
            rect x=(tenths(MIDDLE - side / 2.0)) y=(tenths(centre - side / 2.0)) width=(tenths(side)) height=(tenths(side))
                rx="6" fill="currentColor" transform=(format!("rotate({angle} {MIDDLE} {centre})")) {}
        }
        circle cx=(MIDDLE) cy=(centre) r=(tenths(0.66 * radius)) fill="none" stroke="#fff" stroke-width="2" {}
        (text(MIDDLE, centre + 0.3 * radius, 0.85 * radius, serif, &initial))
    }
}
