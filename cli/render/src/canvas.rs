//! Draws a template for one card.
//!
//! On a card of another shape a template is stretched, but its texts, art and circles are not. Each of those is drawn
//! in a group that undoes the stretch, at a place and in a frame that have been stretched by hand.

use std::collections::BTreeMap;

use cardwright_core::observe::appearance::Appearance;
use kurbo::{Affine, BezPath, Line, ParamCurve, PathEl, Point, Shape, Size, Vec2};
use maud::{Markup, html};

use crate::drawing::{Drawing, Format, LEGIBLE_POINTS, POINTS_A_MILLIMETRE, Piece, SetText, open_group};
use crate::emblem::{emblem, symbol_in_text};
use crate::face::Subject;
use crate::fonts::Fonts;
use crate::markup::{ID_MARK, Ids, as_text, matrix};
use crate::original::Original;
use crate::palette;
use crate::template::text::{Chunk, Style};
use crate::template::words::Word;
use crate::template::{Kind, Part, Template};
use crate::text::outline;
use crate::text::typeset::{self, Area, Block, Fit, Glyph, Run, Segment};

/// No card has room for more in one text, or in all.
const MAX_CHARACTERS: usize = 5_000;
const MAX_CHARACTERS_A_CARD: usize = 20_000;
const BACK_COLOUR: &str = "#8a2f3a";

pub(crate) struct Canvas<'a> {
    pub subject: Subject<'a>,
    pub art: Option<&'a Original>,
    pub fonts: &'a Fonts,
    pub format: Format,
    pub drawing: Drawing,
    ids: Ids,
    /// From the template's units to the drawing's.
    to_card: Affine,
    /// How much more the template is scaled across, and down, than its lesser scale.
    stretch: Vec2,
    characters_left: usize,
}

/// How a segment is drawn, beyond its font.
struct Paint<'a> {
    style: &'a Style,
    /// Whether a font with no bold is thickened for it.
    may_thicken: bool,
    /// For a figure that play has changed, whether for the better, if the game says, and whether upwards.
    change: Option<(Option<bool>, bool)>,
}

impl<'a> Canvas<'a> {
    pub fn new(
        subject: Subject<'a>,
        art: Option<&'a Original>,
        fonts: &'a Fonts,
        format: Format,
        size: Size,
    ) -> Self {
        let label = subject.face.map_or(subject.game, |face| &face.card.label).to_owned();
        let (pieces, texts, missing, families, bad_colours, unshown, lacks) = Default::default();
        let drawing = Drawing {
            size,
            label,
            is_turned: false,
            pieces,
            texts,
            missing,
            families,
            bad_colours,
            unshown,
            lacks,
        };
        let (ids, to_card, stretch) = (Ids::default(), Affine::IDENTITY, Vec2::new(1.0, 1.0));
        Self {
            subject,
            art,
            fonts,
            format,
            drawing,
            ids,
            to_card,
            stretch,
            characters_left: MAX_CHARACTERS_A_CARD,
        }
    }

    /// Gives the size of what is drawn, and the transform that lays it on the card.
    fn lay(&mut self, is_turned: bool) -> (Size, Affine) {
        let Size { width, height } = self.drawing.size;
        self.drawing.is_turned = is_turned;
        if is_turned {
            (Size::new(height, width), Affine::new([0.0, 1.0, -1.0, 0.0, width, 0.0]))
        } else {
            (self.drawing.size, Affine::IDENTITY)
        }
    }

    pub fn template(mut self, Template { root, view, cut, .. }: &Template, is_turned: bool) -> Drawing {
        let (size, turn) = self.lay(is_turned);
        let scale = Vec2::new(size.width / cut.width(), size.height / cut.height());
        self.to_card =
            turn * Affine::scale_non_uniform(scale.x, scale.y) * Affine::translate(-cut.origin().to_vec2());
        self.stretch = scale / scale.x.min(scale.y);
        let ink = as_text(self.ink(self.look().map_or(BACK_COLOUR, |look| &look.color)));
        let (x, y, width, height) = (view.x0, view.y0, view.width(), view.height());
        // The inner `svg` is what a length in percent is of.
        self.write(&open_group(self.to_card));
        self.write(&format!(
            r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" overflow="visible" color="{ink}">"#
        ));
        self.part(root, "#000");
        self.write("</svg></g>");
        self.finish()
    }

    /// A picture that covers the card.
    pub fn cover(mut self, picture: &Original, is_turned: bool) -> Drawing {
        let (size, turn) = self.lay(is_turned);
        self.write(&open_group(turn));
        self.drawing.pieces.push(Piece::Picture(
            picture.clone(),
            Point::ZERO,
            Some(size),
            "xMidYMid slice".to_owned(),
        ));
        self.write("</g>");
        self.finish()
    }

    fn finish(mut self) -> Drawing {
        let Size { width, height } = self.drawing.size;
        if !self.format.is_square {
            let outline = html! {
                rect x=".1" y=".1" width=(width - 0.2) height=(height - 0.2) rx="3.5" fill="none" stroke="#d9d5cc" stroke-width=".2" {}
            };
            self.write(&outline.0);
        }
        self.drawing
    }

    fn look(&self) -> Option<&'a Appearance> {
        self.subject.face.map(|face| &face.look)
    }

    fn ink<'c>(&self, colour: &'c str) -> &'c str {
        palette::ink(colour, self.format.is_colour_blind)
    }

    fn write(&mut self, markup: &str) {
        match self.drawing.pieces.last_mut() {
            Some(Piece::Markup(before)) => *before += markup,
            _ => self.drawing.pieces.push(Piece::Markup(markup.to_owned())),
        }
    }

    fn open<'t>(&mut self, tag: &str, attributes: impl IntoIterator<Item = (&'t String, &'t String)>) {
        let attributes =
            attributes.into_iter().map(|(name, value)| format!(" {name}=\"{}\"", html! { (value) }.0));
        self.write(&format!("<{tag}{}>", String::from_iter(attributes)));
    }

    /// `fill` is what it inherits.
    fn part(&mut self, part: &Part, fill: &str) {
        if !self.subject.shows(part) {
            return;
        }
        let mut attributes = part.attributes.clone();
        attributes.insert("id".to_owned(), format!("{ID_MARK}{}", part.number));
        for (name, words) in &part.colours {
            let colour = String::from_iter(words.iter().map(|word| self.subject.text(word))).to_lowercase();
            match self.ink(colour.trim()) {
                "" => {}
                ink if ink.parse::<svgtypes::Color>().is_ok() => {
                    _ = attributes.insert(name.clone(), as_text(ink))
                }
                _ => _ = self.drawing.bad_colours.insert(colour),
            }
        }
        // Where a part is turned on its side, so is the stretch.
        let [across, down, ..] = part.to_root.as_coeffs();
        let stretch =
            if down.abs() > across.abs() { Vec2::new(self.stretch.y, self.stretch.x) } else { self.stretch };
        let stretch = Affine::scale_non_uniform(stretch.x, stretch.y);
        match &part.kind {
            Kind::Backdrop if self.format.is_square => {
                attributes.retain(|name, _| name != "rx" && name != "ry")
            }
            Kind::Circle(centre) if stretch != Affine::IDENTITY => {
                let round = Affine::translate(centre.to_vec2())
                    * stretch.inverse()
                    * Affine::translate(-centre.to_vec2());
                *attributes.entry("transform".to_owned()).or_default() += &format!(" {}", matrix(round));
            }
            Kind::Art(outline) => return self.window(part.tag, attributes, outline, stretch),
            _ => {}
        }
        let fill = attributes.get("fill").map_or(fill, String::as_str);
        self.open(part.tag, &attributes);
        match &part.kind {
            Kind::Picture(original, at, size, fit) => {
                self.drawing.pieces.push(Piece::Picture(original.clone(), *at, *size, fit.clone()))
            }
            Kind::Text(chunks) => chunks.iter().for_each(|chunk| self.text(part, chunk, stretch, fill)),
            _ => part.children.iter().for_each(|child| self.part(child, fill)),
        }
        self.write(&format!("</{}>", part.tag));
    }

    /// The art lies over the shape's fill and under its stroke.
    fn window(
        &mut self,
        tag: &str,
        mut attributes: BTreeMap<String, String>,
        outline: &BezPath,
        stretch: Affine,
    ) {
        let of_all = ["id", "transform", "opacity", "filter", "clip-path", "mask", "style", "color"];
        let of_all = BTreeMap::from_iter(of_all.iter().filter_map(|&name| attributes.remove_entry(name)));
        let without = |name: &str| {
            BTreeMap::from_iter(attributes.clone().into_iter().chain([(name.to_owned(), "none".to_owned())]))
        };
        self.open("g", &of_all);
        self.open(tag, &without("stroke"));
        let (clip, frame) = (self.ids.fresh(), (stretch * outline).bounding_box());
        self.write(&format!("</{tag}>{}", html! { clipPath id=(clip) { path d=(outline.to_svg()) {} } }.0));
        self.write(&format!("<g clip-path=\"url(#{clip})\">{}", open_group(stretch.inverse())));
        match (self.art, self.subject.face) {
            (Some(art), Some(face)) => {
                let fit = match face.look.crop.as_str() {
                    "none" => "xMidYMid meet",
                    "top" => "xMidYMin slice",
                    "bottom" => "xMidYMax slice",
                    "left" => "xMinYMid slice",
                    "right" => "xMaxYMid slice",
                    _ => "xMidYMid slice",
                };
                self.drawing.pieces.push(Piece::Picture(
                    art.clone(),
                    frame.origin(),
                    Some(frame.size()),
                    fit.to_owned(),
                ));
            }
            (None, Some(face)) => {
                let drawn = emblem(face, frame, self.fonts, &mut self.ids);
                self.write(&drawn.0);
            }
            (_, None) => {}
        }
        self.write("</g></g>");
        self.open(tag, &without("fill"));
        self.write(&format!("</{tag}></g>"));
    }

    /// Says too whether anything was left out for its length.
    fn segments<'c>(&mut self, chunk: &'c Chunk) -> (Vec<Segment>, Vec<Paint<'c>>, bool) {
        let (mut segments, mut paints, mut is_cut) = (Vec::new(), Vec::new(), false);
        let mut room = MAX_CHARACTERS.min(self.characters_left);
        let is_title = chunk.pieces.iter().any(|(word, _)| word.is("title") || word.is("label"));
        let of_look = self
            .look()
            .and_then(|look| self.fonts.find(if is_title { &look.title_font } else { &look.text_font }));
        for (word, style) in &chunk.pieces {
            let font = style.font.or(of_look);
            let (weight, is_italic) = font.and_then(|font| font.face).unwrap_or((style.weight, false));
            // "Roboto Regular" in bold is Roboto's bold.
            let weight = if weight == 400.0 { style.weight } else { weight };
            let figure = self.subject.figure(word).filter(|figure| figure.is_changed);
            for span in self.subject.spans(word) {
                let mut text = if style.is_uppercase { span.text.to_uppercase() } else { span.text };
                if let Some((end, _)) = text.char_indices().nth(room) {
                    text.truncate(end);
                    is_cut = true;
                } else if room == 0 {
                    break;
                }
                let count = text.chars().count().max(usize::from(span.symbol.is_some())).min(room);
                (room, self.characters_left) = (room - count, self.characters_left - count);
                segments.push(Segment {
                    text,
                    symbol: span.symbol,
                    family: font.map(|font| font.family),
                    weight: if span.is_bold { (weight + 300.0).clamp(700.0, 900.0) } else { weight },
                    is_italic: (style.is_italic || is_italic) != span.is_italic,
                    width: style.width,
                    scale: style.size / chunk.size,
                    spacing: style.spacing,
                });
                // A font that the look chose for a title is wanted as it is, however bold the template is.
                let may_thicken = span.is_bold || !(is_title && style.font.is_none() && of_look.is_some());
                let change = figure.as_ref().map(|figure| (figure.is_better, figure.is_raised));
                paints.push(Paint { style, may_thicken, change });
            }
        }
        (segments, paints, is_cut)
    }

    fn text(&mut self, part: &Part, chunk: &Chunk, stretch: Affine, fill: &str) {
        let stretch = if chunk.path.is_some() { Affine::IDENTITY } else { stretch };
        let transform = self.to_card * part.to_root * stretch.inverse();
        let points_a_unit = transform.determinant().abs().sqrt() * POINTS_A_MILLIMETRE;
        let area = Area {
            frame: stretch.transform_rect_bbox(chunk.area.frame),
            baseline: chunk.area.baseline.map(|y| (stretch * Point::new(0.0, y)).y),
            ..chunk.area
        };
        if !points_a_unit.is_normal() || !area.frame.is_finite() {
            return;
        }
        let (segments, paints, is_cut) = self.segments(chunk);
        let Block { mut runs, size, fit, missing } =
            typeset::set(self.fonts, &segments, area, chunk.size, LEGIBLE_POINTS / points_a_unit);
        // Some editors set another rule for the whole file, and a font's outlines may overlap.
        self.write(&format!("<g transform=\"{}\" fill-rule=\"nonzero\">", matrix(stretch.inverse())));
        let track = chunk.path.as_ref().map(|path| Track::of(path, size));
        for run in &runs {
            let (segment, paint) = (&segments[run.segment], &paints[run.segment]);
            let place = |glyph: &Glyph| {
                let at = glyph.at + paint.style.shift.to_vec2() * (size / chunk.size);
                track.as_ref().map_or(Affine::translate(at.to_vec2()), |track| track.place(at, glyph.advance))
            };
            self.open("g", paint.style.paint.iter().map(|(name, value)| (name, value)));
            let drawn = match &segment.symbol {
                Some(symbol) => {
                    let colour = symbol.color.as_deref().map(|colour| self.ink(colour));
                    let draw = |glyph| {
                        symbol_in_text(symbol, place(glyph), glyph.advance, size * segment.scale, colour)
                    };
                    html! { @for glyph in &run.glyphs { (draw(glyph)) } }
                }
                None => self.run(run, paint, fill, place),
            };
            self.write(&(drawn.0 + "</g>"));
        }
        self.write("</g>");
        runs.retain(|run| segments[run.segment].symbol.is_none());
        self.drawing.missing.extend(missing);
        let (what, fit) = (what(chunk), if is_cut { Fit::Cut } else { fit });
        self.drawing.texts.push(SetText {
            what,
            element: part.number,
            fit,
            points: size * points_a_unit,
            transform,
            runs,
        });
    }

    fn run(&mut self, run: &Run, paint: &Paint, fill: &str, place: impl Fn(&Glyph) -> Affine) -> Markup {
        let is_seen = |glyph: &Glyph| glyph.id != 0 && !run.text[glyph.letters.clone()].trim().is_empty();
        self.drawing
            .families
            .extend(run.glyphs.iter().any(is_seen).then(|| self.fonts.family_of(&run.font.data)));
        let mut outlines = outline::of(run, &mut self.ids, &place);
        let (Some(first), Some(last)) = (run.glyphs.first(), run.glyphs.last()) else { return html! {} };
        if paint.style.is_underlined {
            let under =
                kurbo::Rect::new(0.0, 0.1 * run.size, last.at.x + last.advance - first.at.x, 0.16 * run.size);
            outlines.pictures.push(html! { path d=((place(first) * under.to_path(1.0)).to_svg()) {} });
        }
        let fill = paint.style.paint.iter().find(|(name, _)| name == "fill").map_or(fill, |(_, own)| own);
        if let Some((is_good, is_raised)) = paint.change {
            // It is white on a badge, as on a small card, and so legible on any frame. The arrow says it without colour.
            let (width, unit) = (last.at.x + last.advance - first.at.x, run.size);
            let badge = kurbo::RoundedRect::new(
                -0.2 * unit,
                -0.92 * unit,
                width + 0.2 * unit,
                0.2 * unit,
                0.3 * unit,
            );
            let (tip, foot) = if is_raised { (-1.38, -0.98) } else { (-0.98, -1.38) };
            let arrow = [(-0.26, foot), (0.26, foot), (0.0, tip)]
                .map(|(x, y)| Point::new(width / 2.0 + x * unit, y * unit));
            let arrow = BezPath::from_vec(vec![
                PathEl::MoveTo(arrow[0]),
                PathEl::LineTo(arrow[1]),
                PathEl::LineTo(arrow[2]),
                PathEl::ClosePath,
            ]);
            return html! {
                path d={ ((place(first) * badge.to_path(0.01 * unit)).to_svg()) ((place(first) * arrow).to_svg()) }
                    fill=(palette::of_change(is_good)) stroke="#fff" stroke-width=(0.12 * unit) stroke-linejoin="round"
                    paint-order="stroke" {}
                path d=(outlines.path) fill="#fff" stroke="none" {}
            };
        }
        html! {
            path d=(outlines.path) {}
            @if run.lacks_bold && paint.may_thicken {
                path d=(outlines.path) stroke=(fill) stroke-width=(run.size / 30.0) stroke-linejoin="round" {}
            }
            @for picture in outlines.pictures { (picture) }
        }
    }
}

/// What a message calls a text: by its first placeholder.
fn what(chunk: &Chunk) -> String {
    let name = |(word, _): &(Word, Style)| match word {
        Word::BuiltIn("about") => Some("text".to_owned()),
        Word::BuiltIn("marks") => Some("list of values".to_owned()),
        Word::BuiltIn("game") => Some("game's name".to_owned()),
        Word::BuiltIn(name) if name.contains('_') => Some(format!("{} figure", name.replace('_', " "))),
        Word::BuiltIn(name) => Some((*name).to_owned()),
        _ => word.names().next().map(|name| format!("`{name}`")),
    };
    chunk.pieces.iter().find_map(name).unwrap_or_else(|| "template's wording".to_owned())
}

/// A path that a text follows, as straight steps. Each has the distance at which it starts.
struct Track(Vec<(f64, Line)>);

impl Track {
    fn of(path: &BezPath, size: f64) -> Self {
        let mut flat = BezPath::new();
        kurbo::flatten(path, (size / 200.0).max(path.bounding_box().size().max_side() / 1e5), |step| {
            flat.push(step)
        });
        let lines = flat
            .segments()
            .map(|step| Line::new(step.start(), step.end()))
            .filter(|line| line.length() > 0.0);
        Self(
            lines
                .scan(0.0, |gone, line| Some((std::mem::replace(gone, *gone + line.length()), line)))
                .collect(),
        )
    }

    /// A glyph stands on the path by its middle.
    fn place(&self, at: Point, advance: f64) -> Affine {
        let middle = at.x + advance / 2.0;
        let step = self.0.get(self.0.partition_point(|&(start, _)| start <= middle).saturating_sub(1));
        step.map_or(Affine::translate(at.to_vec2()), |(start, line)| {
            Affine::translate(line.eval((middle - start) / line.length()).to_vec2())
                * Affine::rotate((line.p1 - line.p0).atan2())
                * Affine::translate((-advance / 2.0, at.y))
        })
    }
}
