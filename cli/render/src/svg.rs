//! Draws one card, its face or its back.

use std::collections::BTreeSet;

use cardwright_core::base::wording::sanitize;
use cardwright_core::observe::appearance::Appearance;
use maud::{Markup, html};

use crate::emblem::{emblem, shape};
use crate::fonts::Fonts;
use crate::typeset::{Area, Fit, Typesetter};
use crate::{palette, tenths};

/// In millimetres.
pub const POKER: [f64; 2] = [63.0, 88.0];
/// A poker card in a drawing's units. Another shape is wider or higher than this, and then scaled.
const UNITS: [f64; 2] = [252.0, 352.0];
pub const LEGIBLE_POINTS: f64 = 6.0;
pub const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const DARK: &str = "#1e2229";
const WHITE: &str = "#fff";
const INK: &str = "currentColor";

/// How a run wants its cards. Lengths are in millimetres.
#[derive(Clone, Copy)]
pub struct Format {
    pub size: [f64; 2],
    /// How far the colour goes past the cut.
    pub bleed: f64,
    pub is_colour_blind: bool,
    /// Whether it fills its rectangle, with no rounded outline to cut along.
    pub is_square: bool,
}

/// How a drawing refers to its art.
#[derive(Clone, Copy)]
pub enum Art<'a> {
    At(&'a str),
    /// A `symbol` of the same page, by its id.
    Shared(&'a str),
}

pub struct Drawing {
    pub svg: Markup,
    /// Each text that is too long, by what it is.
    pub misfits: Vec<(&'static str, Fit)>,
    /// The letters that no font has.
    pub missing: BTreeSet<char>,
    pub fonts: BTreeSet<usize>,
}

struct Canvas<'a> {
    width: f64,
    height: f64,
    bleed: f64,
    format: Format,
    art: Option<Art<'a>>,
    setter: Typesetter<'a>,
    misfits: Vec<(&'static str, Fit)>,
}

impl Default for Format {
    fn default() -> Self {
        Self { size: POKER, bleed: 0.0, is_colour_blind: false, is_square: false }
    }
}

impl Format {
    pub fn with_bleed(&self) -> [f64; 2] {
        self.size.map(|side| side + 2.0 * self.bleed)
    }
}

pub fn is_picture(look: &Appearance, has_art: bool) -> bool {
    look.title.is_empty() && look.about.is_empty() && (look.symbol.is_some() || has_art)
}

/// All that a card shows in no corner and no text.
pub fn marks(look: &Appearance) -> Vec<String> {
    let in_corners = look.corners.iter().flatten().count();
    look.figures.iter().skip(in_corners).chain(&look.keywords).chain(&look.stats).cloned().collect()
}

pub fn face(look: &Appearance, label: &str, art: Option<Art>, format: Format, fonts: &Fonts) -> Drawing {
    let mut canvas = Canvas::new(format, art, fonts);
    let content = if is_picture(look, art.is_some()) {
        canvas.picture_card(look)
    } else {
        canvas.text_card(look, label)
    };
    canvas.finish("face", &look.color, label, content)
}

/// With no art, it has the game's name on a lattice. Its white margin hides a cut that is a little off.
pub fn back(game: &str, art: Option<Art>, format: Format, fonts: &Fonts) -> Drawing {
    let mut canvas = Canvas::new(format, art, fonts);
    let (width, height) = (canvas.width, canvas.height);
    let plate = Area::around([width / 2.0, height / 2.0], 160.0, 84.0);
    let content = html! {
        @if art.is_some() { (canvas.cover()) } @else {
            pattern #lattice x=(tenths(width / 2.0)) y=(tenths(height / 2.0)) width="16" height="16" patternUnits="userSpaceOnUse" {
                path d="M0 0L16 16M16 0L0 16" stroke=(WHITE) stroke-width="0.8" opacity=".4" {}
            }
            @for fill in [INK, "url(#lattice)"] {
                rect x="16" y="16" width=(tenths(width - 32.0)) height=(tenths(height - 32.0)) rx="8" fill=(fill) {}
            }
            rect x=(tenths(plate.middle - 90.0)) y=(tenths(plate.top - 6.0)) width="180" height="96" rx="10"
                fill=(INK) stroke=(WHITE) stroke-width="2" {}
            (canvas.bold("name", game, plate, 34.0, WHITE))
        }
    };
    canvas.finish("back", "#8a2f3a", game, content)
}

impl<'a> Canvas<'a> {
    fn new(format: Format, art: Option<Art<'a>>, fonts: &'a Fonts<'a>) -> Self {
        let units_a_millimetre = (UNITS[0] / format.size[0]).max(UNITS[1] / format.size[1]);
        let ([width, height], bleed) =
            (format.size.map(|side| side * units_a_millimetre), format.bleed * units_a_millimetre);
        let legible = LEGIBLE_POINTS * 25.4 / 72.0 * units_a_millimetre;
        let setter = Typesetter::new(fonts, legible, format.is_colour_blind);
        Self { width, height, bleed, format, art, setter, misfits: Vec::new() }
    }

    fn finish(self, class: &str, color: &str, label: &str, content: Markup) -> Drawing {
        let [x, y, width, height] = self.whole();
        let svg = html! {
            svg xmlns=(NAMESPACE) class={ (class) " ink-" (color.trim_start_matches('#')) }
                viewBox=(format!("{x} {y} {width} {height}")) color=(palette::ink(color, self.format.is_colour_blind))
                role="img" aria-label=(sanitize(label)) text-anchor="middle"
            {
                rect x=(x) y=(y) width=(width) height=(height) fill=(WHITE) {}
                (content)
                @if self.bleed == 0.0 && !self.format.is_square {
                    rect x=".5" y=".5" width=(tenths(width - 1.0)) height=(tenths(height - 1.0)) rx="14" fill="none" stroke="#d9d5cc" {}
                }
            }
        };
        Drawing { svg, misfits: self.misfits, missing: self.setter.missing, fonts: self.setter.used_fonts }
    }

    /// The card with its bleed.
    fn whole(&self) -> [f64; 4] {
        let start = 0.0 - self.bleed;
        [start, start, self.width + 2.0 * self.bleed, self.height + 2.0 * self.bleed]
    }

    fn noted(&mut self, what: &'static str, (markup, fit): (Markup, Fit)) -> Markup {
        self.misfits.extend((fit != Fit::Legible).then_some((what, fit)));
        markup
    }

    fn bold(&mut self, what: &'static str, text: &str, area: Area, largest: f64, fill: &str) -> Markup {
        let set = self.setter.bold(text, area, largest, fill);
        self.noted(what, set)
    }

    fn figure(&mut self, text: &str, middle: [f64; 2], width: f64, largest: f64, fill: &str) -> Markup {
        self.bold("figure", text, Area::around(middle, width, 1.2 * largest), largest, fill)
    }

    /// The art, cropped to fill the box. An author's SVG goes in as an image, which runs no script and fetches nothing.
    fn image(&self, around @ [x, y, width, height]: [f64; 4]) -> Markup {
        let image = html! {
            @match self.art {
                Some(Art::At(address)) => {
                    image x=(x) y=(y) width=(width) height=(height) preserveAspectRatio="xMidYMid slice" href=(address) {}
                }
                Some(Art::Shared(id)) => { use x=(x) y=(y) width=(width) height=(height) href={ "#" (id) } {} }
                None => {}
            }
        };
        part("emblem art", around, image)
    }

    fn cover(&self) -> Markup {
        self.image(self.whole())
    }

    fn emblem(&mut self, look: &Appearance, area: Area) -> Markup {
        let around =
            [area.middle - area.width / 2.0 - 4.0, area.top - 4.0, area.width + 8.0, area.height + 8.0];
        part("emblem", around, emblem(look, area, &mut self.setter))
    }

    /// `rows` are the heights of the upper and the lower two.
    fn corners(&mut self, look: &Appearance, rows: [f64; 2]) -> Markup {
        let columns = [36.0, self.width - 36.0];
        html! {
            @for (at, corner) in look.corners.iter().enumerate() {
                @if let Some(corner) = corner {
                    @let [x, y] = [columns[at % 2], rows[at / 2]];
                    circle cx=(tenths(x)) cy=(tenths(y)) r="22" fill=(DARK) stroke=(WHITE) stroke-width="2" {}
                    (self.figure(&corner.text, [x, y], 36.0, 30.0, WHITE))
                }
            }
        }
    }

    fn picture_card(&mut self, look: &Appearance) -> Markup {
        let (middle, has_index) = ([self.width / 2.0, self.height / 2.0], !look.value.is_empty());
        let margin = if has_index { [124.0, 124.0] } else { [68.0, 60.0] };
        let area = Area::around(middle, self.width - margin[0], self.height - margin[1]);
        let index = html! {
            (self.figure(&look.value, [34.0, 38.0], 52.0, 46.0, INK))
            @if let Some(symbol) = &look.symbol {
                (part("pip", [17.0, 63.0, 34.0, 2.0 + 0.32 * symbol.height as f64], shape(look, symbol, 18.0, 64.0, 0.32)))
            }
        };
        html! {
            @if self.art.is_some() { (self.cover()) } @else { (self.emblem(look, area)) }
            @if has_index {
                (index)
                g transform=(format!("rotate(180 {} {})", middle[0], middle[1])) { (index) }
            }
            @if self.format.is_colour_blind {
                (self.bold("caption", &look.caption, Area::around([middle[0], self.height - 18.0], 130.0, 24.0), 20.0, DARK))
            }
            (self.ribbon(&marks(look), 22.0))
            (self.corners(look, [36.0, self.height - 36.0]))
        }
    }

    fn text_card(&mut self, look: &Appearance, label: &str) -> Markup {
        let (middle, inner) = (self.width / 2.0, self.width - 16.0);
        // A higher card shares its extra height between the window and the text.
        let window = 148.0 + (self.height - UNITS[1]) / 2.0;
        let (centre, foot) = (68.0 + window / 2.0, 68.0 + window);
        let area = |middle, width| Area::around([middle, centre - 4.0], width, window - 40.0);
        let mut marks = marks(look);
        if self.format.is_colour_blind && !look.caption.is_empty() && !marks.contains(&look.caption) {
            marks.insert(0, look.caption.clone());
        }
        let top = foot + if marks.is_empty() { 6.0 } else { 16.0 };
        let about = Area { middle, top, width: inner - 18.0, height: self.height - 14.0 - top };
        let about = self.setter.set(&look.spans, about, 22.0, DARK);
        let title = if look.title.is_empty() { label } else { &look.title };
        html! {
            path d=(format!("M8 18a10 10 0 0 1 10-10h{:.1}a10 10 0 0 1 10 10v50h-{inner:.1}z", inner - 20.0)) fill=(INK) {}
            rect x="8" y="68" width=(tenths(inner)) height=(tenths(window)) fill=(INK) fill-opacity=".1" {}
            (self.bold("title", title, Area { middle, top: 10.0, width: inner - 16.0, height: 56.0 }, 32.0, WHITE))
            @if self.art.is_some() {
                (self.image([8.0, 68.0, inner, window]))
                @if !look.value.is_empty() {
                    @let x = if look.corners[1].is_some() { middle } else { self.width - 44.0 };
                    circle cx=(tenths(x)) cy="104" r="28" fill=(WHITE) stroke=(INK) stroke-width="3" {}
                    (self.figure(&look.value, [x, 104.0], 44.0, 36.0, INK))
                }
            } @else if look.value.is_empty() {
                @let is_narrow = look.corners.iter().any(Option::is_some) || look.count == 1;
                (self.emblem(look, area(middle, if is_narrow { 116.0 } else { 200.0 })))
            } @else {
                @let room = if look.corners.iter().any(Option::is_some) { 0.6 } else { 1.0 };
                (self.emblem(look, area(middle - 56.0 * room, 92.0 * room)))
                (self.figure(&look.value, [middle + 54.0 * room, centre - 4.0], 108.0 * room, 110.0 * room, INK))
            }
            rect x="8" y="8" width=(tenths(inner)) height=(tenths(self.height - 16.0)) rx="10" fill="none" stroke=(INK) stroke-width="2" {}
            (self.noted("text", about))
            (self.corners(look, [96.0, foot - if marks.is_empty() { 28.0 } else { 38.0 }]))
            (self.ribbon(&marks, foot))
        }
    }

    fn ribbon(&mut self, marks: &[String], y: f64) -> Markup {
        let (content, middle) = (marks.join(" · "), self.width / 2.0);
        let width = (self.setter.width_of(&content) * 18.0 + 24.0).min(self.width - 20.0);
        html! {
            @if !marks.is_empty() {
                rect x=(tenths(middle - width / 2.0)) y=(tenths(y - 14.0)) width=(tenths(width)) height="28" rx="14" fill=(DARK) {}
                (self.bold("list of values", &content, Area::around([middle, y], width - 18.0, 26.0), 18.0, WHITE))
            }
        }
    }
}

/// A part that the page takes out to draw by itself, with the box that it lies in.
fn part(class: &str, [x, y, width, height]: [f64; 4], content: Markup) -> Markup {
    html! { g class=(class) data-box=(format!("{x} {y} {width} {height}")) { (content) } }
}
