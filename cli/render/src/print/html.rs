//! Sheets as one page for a browser, with its fonts and pictures inside it.

use std::collections::BTreeSet;

use maud::html;

use super::imposition::{Imposition, Paper};
use super::run::{Face, Run};
use crate::document;
use crate::fonts::family;
use crate::picture::data_address;
use crate::svg::Art;

pub fn write(run: &Run, imposition: &Imposition) -> String {
    let id_of =
        |face: Option<&Face>| face.map_or("back".to_owned(), |face| format!("art-{}", face.card.card_type));
    let draw = |face| run.draw(face, Art::Shared(&id_of(face)));
    let (faces, back) = (Vec::from_iter(run.faces.iter().map(Some).map(draw)), draw(None));
    let pages = imposition.pages(run);
    let marks = Vec::from_iter(pages.iter().map(|page| imposition.marks(run, page)));
    let ([width, height], [across, down]) = (run.format.with_bleed(), imposition.paper);
    let pictures = run.artwork.pictures.iter().map(|(id, picture)| (format!("art-{id}"), picture));
    let back_picture =
        run.picture(None).filter(|_| imposition.has_backs).map(|picture| (id_of(None), picture));
    let body = html! {
        svg.shared width="0" height="0" aria-hidden="true" {
            @for (id, picture) in pictures.chain(back_picture) {
                symbol id=(id) {
                    image width="100%" height="100%" preserveAspectRatio="xMidYMid slice" href=(picture.address()) {}
                }
            }
        }
        @for (page, marks) in pages.iter().zip(&marks) {
            section.sheet {
                @if let Some(marks) = marks { (marks.svg) }
                @for slot in &page.slots {
                    @let [left, top] = [slot.centre[0] - width / 2.0, slot.centre[1] - height / 2.0];
                    div style=(format!("left: {left:.2}mm; top: {top:.2}mm; rotate: {}deg", slot.degrees)) {
                        (slot.face.map_or(&back, |face| &faces[face]).svg)
                    }
                }
            }
        }
    };
    let size = match imposition.kind {
        Paper::A4 => "A4".to_owned(),
        Paper::Letter => "letter".to_owned(),
        Paper::Card => format!("{across}mm {down}mm"),
    };
    let mut style = format!(
        "@page {{ size: {size}; margin: 0 }}\n.sheet {{ width: {across}mm; height: {down}mm }}\n\
         .face, .back {{ width: {width}mm; height: {height}mm }}\n{}",
        include_str!("sheets.css")
    );
    let drawings = faces.iter().chain([&back]).chain(marks.iter().flatten());
    for &number in drawings.flat_map(|drawing| &drawing.fonts).collect::<BTreeSet<_>>() {
        let font = &run.fonts.0[number];
        style += &format!(
            "@font-face {{ font-family: {}; font-weight: {}; font-style: {}; src: url({}) }}\n",
            family(number),
            if font.style.is_bold { "bold" } else { "normal" },
            if font.style.is_italic { "italic" } else { "normal" },
            data_address("font/ttf", font.bytes)
        );
    }
    document(&run.title, &style, body)
}
