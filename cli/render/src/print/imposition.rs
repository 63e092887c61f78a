//! Where each card goes on which page. Lengths are in millimetres.

use cardwright_core::content::rules_text::Span;
use maud::html;

use super::error::Error;
use super::run::Run;
use crate::svg::{Drawing, Format, NAMESPACE};
use crate::typeset::{Area, Typesetter};

/// Most printers reach no nearer to the edge.
const MARGIN: f64 = 5.0;
const MARK_LENGTH: f64 = 6.0;
/// The page's own drawing has so many units to the millimetre.
const UNITS: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Paper {
    A4,
    Letter,
    /// A page for each card, of its own size.
    Card,
}

pub struct Imposition {
    pub kind: Paper,
    pub paper: [f64; 2],
    /// A card with its bleed, as it lies on the page.
    cell: [f64; 2],
    bleed: f64,
    /// Columns and rows.
    grid: [usize; 2],
    /// Whether cards lie on their sides, where more fit so.
    is_turned: bool,
    pub has_backs: bool,
}

pub struct Page {
    /// Its sheet's number, from 1.
    pub sheet: usize,
    pub is_back: bool,
    pub slots: Vec<Slot>,
}

pub struct Slot {
    /// `None` for a back.
    pub face: Option<usize>,
    pub centre: [f64; 2],
    /// Clockwise.
    pub degrees: f64,
}

impl Imposition {
    pub fn new(kind: Paper, format: Format, has_backs: bool) -> Result<Self, Error> {
        let [width, height] = format.with_bleed();
        let (paper, margin) = match kind {
            Paper::A4 => ([210.0, 297.0], MARGIN),
            Paper::Letter => ([215.9, 279.4], MARGIN),
            Paper::Card => ([width, height], 0.0),
        };
        let laid = |cell: [f64; 2], is_turned| {
            let grid = [0, 1].map(|axis| ((paper[axis] - 2.0 * margin) / cell[axis] + 1e-9) as usize);
            Self { kind, paper, cell, bleed: format.bleed, grid, is_turned, has_backs }
        };
        let (upright, turned) = (laid([width, height], false), laid([height, width], true));
        match if turned.room() > upright.room() { turned } else { upright } {
            best if best.room() > 0 => Ok(best),
            _ => Err(Error(format!(
                "a card of {width} x {height} mm does not fit this paper; `--paper card` gives each a page of its own size"
            ))),
        }
    }

    fn room(&self) -> usize {
        self.grid[0] * self.grid[1]
    }

    pub fn sheets(&self, run: &Run) -> usize {
        run.cards.len().div_ceil(self.room())
    }

    /// The cells are centred, so that they lie alike on both sides.
    fn edge(&self, axis: usize, line: f64) -> f64 {
        (self.paper[axis] - self.grid[axis] as f64 * self.cell[axis]) / 2.0 + line * self.cell[axis]
    }

    /// A sheet is turned over its long edge, so its backs are its faces in a mirror.
    pub fn pages(&self, run: &Run) -> Vec<Page> {
        let mut pages = Vec::new();
        for (cards, sheet) in run.cards.chunks(self.room()).zip(1..) {
            let degrees = if self.is_turned { 90.0 } else { 0.0 };
            let slot = |(at, &face): (usize, &usize)| {
                let [column, row] = [at % self.grid[0], at / self.grid[0]].map(|line| line as f64 + 0.5);
                Slot { face: Some(face), centre: [self.edge(0, column), self.edge(1, row)], degrees }
            };
            let slots: Vec<Slot> = cards.iter().enumerate().map(slot).collect();
            let behind = |Slot { centre: [x, y], .. }: &Slot| Slot {
                face: None,
                centre: [self.paper[0] - x, *y],
                degrees: 0.0 - degrees,
            };
            let backs = self.has_backs.then(|| Page {
                sheet,
                is_back: true,
                slots: slots.iter().map(behind).collect(),
            });
            pages.push(Page { sheet, is_back: false, slots });
            pages.extend(backs);
        }
        pages
    }

    /// The cut marks and the heading, which only the faces' side has.
    pub fn marks(&self, run: &Run, page: &Page) -> Option<Drawing> {
        if page.is_back || self.kind == Paper::Card {
            return None;
        }
        let mut path = String::new();
        for (axis, other) in [(0, 1), (1, 0)] {
            let sides = (0..self.grid[axis]).flat_map(|line| {
                [self.edge(axis, line as f64) + self.bleed, self.edge(axis, line as f64 + 1.0) - self.bleed]
            });
            let ends =
                [self.edge(other, 0.0) - 1.0 - MARK_LENGTH, self.edge(other, self.grid[other] as f64) + 1.0];
            for (cut, start) in sides.flat_map(|cut| ends.map(|start| (UNITS * cut, UNITS * start))) {
                let (x, y, way) = if axis == 0 { (cut, start, 'v') } else { (start, cut, 'h') };
                path += &format!("M{x:.2} {y:.2}{way}{}", UNITS * MARK_LENGTH);
            }
        }
        let mut heading = Span::default();
        heading.text = format!("{}, {} of {}", run.title, page.sheet, self.sheets(run));
        let centre = [self.edge(0, 0.5), self.edge(1, 0.0) - 2.5].map(|length| UNITS * length);
        let area = Area::around(centre, UNITS * (self.cell[0] - 2.0 * self.bleed - 2.0), 12.0);
        let mut setter = Typesetter::new(run.fonts, 8.0, false);
        let svg = html! {
            svg.marks xmlns=(NAMESPACE) viewBox={ "0 0 " (UNITS * self.paper[0]) " " (UNITS * self.paper[1]) }
                aria-hidden="true" text-anchor="middle"
            {
                path d=(path) stroke="#000" stroke-width="0.6" {}
                (setter.set(&[heading], area, 9.6, "#777").0)
            }
        };
        Some(Drawing { svg, misfits: Vec::new(), missing: setter.missing, fonts: setter.used_fonts })
    }
}
