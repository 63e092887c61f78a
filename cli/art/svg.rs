//! Draws one card from its face, at four units to the millimetre.

use base64::Engine;
use cardwright_engine::internal::{Appearance, Fill, Symbol};
use unicode_width::UnicodeWidthStr;

use super::{escape, palette};

const WIDTH: f64 = 252.0;
const HEIGHT: f64 = 352.0;
const MIDDLE: f64 = WIDTH / 2.0;
/// The width of an average letter, as a share of the font's size. It errs on the wide side.
const LETTER: f64 = 0.57;
const BOLD_LETTER: f64 = 0.68;

#[derive(Clone, Copy)]
struct Area {
    top: f64,
    width: f64,
    height: f64,
}

pub fn card(face: &Appearance, label: &str) -> String {
    let is_picture =
        face.title.is_empty() && face.about.is_empty() && (face.symbol.is_some() || face.art.is_some());
    let body = if is_picture { picture_card(face) } else { text_card(face, label) };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"face ink-{}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" color=\"{}\" role=\"img\" aria-label=\"{}\" \
         font-family=\"Avenir Next,Segoe UI,Helvetica Neue,Arial,sans-serif\" text-anchor=\"middle\">\
         <rect x=\".5\" y=\".5\" width=\"251\" height=\"351\" rx=\"14\" fill=\"#fff\" stroke=\"#d9d5cc\"/>{body}</svg>",
        face.color.trim_start_matches('#'),
        palette::ink(&face.color),
        escape(label),
    )
}

fn text(x: f64, y: f64, size: f64, attributes: &str, content: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" {attributes}>{}</text>", escape(content))
}

/// The largest size, up to `largest`, at which bold text fits `width` on one line.
fn fitting_size(content: &str, width: f64, largest: f64) -> f64 {
    (width / (BOLD_LETTER * content.width().max(1) as f64)).min(largest)
}

/// Centred lines, at the largest size that fits the area.
fn paragraph(content: &str, area: Area, largest: f64, letter: f64, attributes: &str) -> String {
    let content = cardwright_engine::internal::inert(&content[..content.floor_char_boundary(1200)]);
    let longest_word = content.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0).min(16);
    let mut size = largest;
    loop {
        let columns = (area.width / (letter * size)) as usize;
        let lines = textwrap::wrap(&content, columns);
        let step = 1.2 * size;
        if lines.len() as f64 * step <= area.height && longest_word <= columns || size <= 7.0 {
            let shown = lines.len().min((area.height / step) as usize);
            let first = area.top + (area.height - shown as f64 * step) / 2.0 + 0.95 * size;
            return lines
                .iter()
                .take(shown)
                .enumerate()
                .map(|(row, line)| text(MIDDLE, first + row as f64 * step, size, attributes, line))
                .collect();
        }
        size -= 1.0;
    }
}

fn picture_card(face: &Appearance) -> String {
    let has_corners = !face.value.is_empty();
    let area = if has_corners {
        Area { top: 62.0, width: 128.0, height: 228.0 }
    } else {
        Area { top: 30.0, width: 184.0, height: 292.0 }
    };
    let mut body = picture(face, area);
    if has_corners {
        let pip = face.symbol.map(|symbol| shape(face, symbol, 18.0, 64.0, 0.32)).unwrap_or_default();
        let corner = text(
            34.0,
            55.0,
            fitting_size(&face.value, 56.0, 48.0),
            "font-weight=\"700\" fill=\"currentColor\"",
            &face.value,
        ) + &*pip;
        body += &format!("{corner}<g transform=\"rotate(180 {MIDDLE} {})\">{corner}</g>", HEIGHT / 2.0);
    }
    if !face.caption.is_empty() {
        body += &text(
            MIDDLE,
            343.0,
            fitting_size(&face.caption, 220.0, 28.0),
            "class=\"caption\" font-weight=\"700\" fill=\"#1e2229\"",
            &face.caption,
        );
    }
    body + &*stats(face, 8.0)
}

fn text_card(face: &Appearance, label: &str) -> String {
    let title = if face.title.is_empty() { label } else { &face.title };
    let mut body = "<path d=\"M8 18a10 10 0 0 1 10-10h216a10 10 0 0 1 10 10v50h-236z\" fill=\"currentColor\"/>\
                    <path d=\"M8 68h236v148h-236z\" fill=\"currentColor\" opacity=\".1\"/>\
                    <rect x=\"8\" y=\"8\" width=\"236\" height=\"336\" rx=\"10\" fill=\"none\" stroke=\"currentColor\" stroke-width=\"2\"/>"
        .to_owned();
    body += &paragraph(
        title,
        Area { top: 10.0, width: 224.0, height: 56.0 },
        34.0,
        BOLD_LETTER - 0.06,
        "font-weight=\"700\" fill=\"#fff\"",
    );
    let emblem = picture(
        face,
        Area { top: 84.0, width: if face.value.is_empty() { 200.0 } else { 92.0 }, height: 108.0 },
    );
    if let Some(art) = face.art {
        body += &image(art, 9.0, 68.0, WIDTH - 18.0, 148.0, "slice");
        if !face.value.is_empty() {
            body += "<circle cx=\"208\" cy=\"104\" r=\"28\" fill=\"#fff\" stroke=\"currentColor\" stroke-width=\"3\"/>";
            let size = fitting_size(&face.value, 46.0, 38.0);
            body += &text(
                208.0,
                104.0 + 0.36 * size,
                size,
                "font-weight=\"800\" fill=\"currentColor\"",
                &face.value,
            );
        }
    } else if face.value.is_empty() {
        body += &emblem;
    } else {
        let size = fitting_size(&face.value, 112.0, 116.0);
        body += &format!("<g transform=\"translate(-56)\">{emblem}</g>");
        body +=
            &text(180.0, 138.0 + 0.36 * size, size, "font-weight=\"800\" fill=\"currentColor\"", &face.value);
    }
    let top = if face.stats.is_empty() { 222.0 } else { 236.0 };
    body + &*paragraph(
        &face.about,
        Area { top, width: 222.0, height: 340.0 - top },
        24.0,
        LETTER - 0.04,
        "fill=\"#1e2229\"",
    ) + &*stats(face, 200.0)
}

/// The card's current values, on a ribbon.
fn stats(face: &Appearance, top: f64) -> String {
    if face.stats.is_empty() {
        return String::new();
    }
    let content = face.stats.join(" · ");
    let size = fitting_size(&content, 224.0, 23.0);
    let width = (content.width() as f64 * size * (BOLD_LETTER - 0.06) + 22.0).min(236.0);
    format!(
        "<rect x=\"{:.1}\" y=\"{top}\" width=\"{width:.1}\" height=\"32\" rx=\"16\" fill=\"#1e2229\"/>",
        MIDDLE - width / 2.0
    ) + &*text(MIDDLE, top + 16.0 + 0.33 * size, size, "font-weight=\"700\" fill=\"#fff\"", &content)
}

/// An author's SVG goes in as an image, in which browsers run no script and fetch nothing.
fn image(art: &str, x: f64, y: f64, width: f64, height: f64, fit: &str) -> String {
    let art = if art.contains("xmlns=") {
        art.to_owned()
    } else {
        art.replacen("<svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"", 1)
    };
    let data = base64::engine::general_purpose::STANDARD.encode(art);
    format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"xMidYMid {fit}\" href=\"data:image/svg+xml;base64,{data}\"/>"
    )
}

/// The card's art, its symbols or its monogram, centred in the area.
fn picture(face: &Appearance, area: Area) -> String {
    let centre = area.top + area.height / 2.0;
    let symbol = match (face.art, face.symbol) {
        (Some(art), _) => return image(art, 8.0, 8.0, WIDTH - 16.0, HEIGHT - 16.0, "meet"),
        (None, Some(symbol)) => symbol,
        (None, None) => return monogram(face, centre, area.width.min(area.height) / 2.0),
    };
    // Up to three go in one line, along the area's longer side; more go in pairs.
    let (count, height) = (face.count.max(1), symbol.height as f64);
    let lanes = if count > 3 { 2 } else { 1 };
    let (columns, rows) = if area.height >= area.width {
        (lanes, count.div_ceil(lanes))
    } else {
        (count.div_ceil(lanes), lanes)
    };
    let gap = 8.0;
    let scale = (area.width / (columns as f64 * (100.0 + gap) - gap))
        .min(area.height / (rows as f64 * (height + gap) - gap));
    let scale = if count > 1 && !face.value.is_empty() { scale.min(0.62) } else { scale };
    let step = if face.value.is_empty() || rows == 1 {
        (height + gap) * scale
    } else {
        (area.height - height * scale) / (rows - 1) as f64
    };
    let place = |index: usize| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let x = MIDDLE + (column as f64 - (in_row - 1) as f64 / 2.0) * (100.0 + gap) * scale - 50.0 * scale;
        shape(
            face,
            symbol,
            x,
            centre + (row as f64 - (rows - 1) as f64 / 2.0) * step - height * scale / 2.0,
            scale,
        )
    };
    let stripes = format!(
        "<pattern id=\"stripes-{}\" width=\"5\" height=\"8\" patternUnits=\"userSpaceOnUse\"><path d=\"M1 0v8\" stroke=\"currentColor\" stroke-width=\"1.5\"/></pattern>",
        face.color.trim_start_matches('#')
    );
    (face.fill == Fill::Striped).then_some(stripes).into_iter().chain((0..face.count).map(place)).collect()
}

fn shape(face: &Appearance, symbol: &Symbol, x: f64, y: f64, scale: f64) -> String {
    let fill = match face.fill {
        Fill::Solid => "currentColor".to_owned(),
        Fill::Striped => format!("url(#stripes-{})", face.color.trim_start_matches('#')),
        Fill::Outline => "none".to_owned(),
    };
    format!(
        "<path transform=\"translate({x:.1} {y:.1}) scale({scale:.3})\" d=\"{}\" fill=\"{fill}\" fill-rule=\"evenodd\" stroke=\"currentColor\" stroke-width=\"3\" stroke-linejoin=\"round\"/>",
        escape(&symbol.path)
    )
}

/// The emblem of a type that has none: its initial in a seal.
fn monogram(face: &Appearance, centre: f64, radius: f64) -> String {
    let initial: String =
        face.title.chars().find(|c| c.is_alphanumeric()).into_iter().flat_map(char::to_uppercase).collect();
    let side = 1.5 * radius;
    let square = |angle: u32| {
        format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{side:.1}\" height=\"{side:.1}\" rx=\"6\" fill=\"currentColor\" transform=\"rotate({angle} {MIDDLE} {centre})\"/>",
            MIDDLE - side / 2.0,
            centre - side / 2.0
        )
    };
    let ring = format!(
        "<circle cx=\"{MIDDLE}\" cy=\"{centre}\" r=\"{:.1}\" fill=\"none\" stroke=\"#fff\" stroke-width=\"2\"/>",
        0.66 * radius
    );
    square(0)
        + &*square(45)
        + &*ring
        + &*text(
            MIDDLE,
            centre + 0.3 * radius,
            0.85 * radius,
            "font-weight=\"700\" font-family=\"Georgia,serif\" fill=\"#fff\"",
            &initial,
        )
}
