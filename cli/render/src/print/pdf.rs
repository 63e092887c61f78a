//! Sheets as a PDF. Each face is in it once, however many copies there are.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use cardwright_core::base::wording::sanitize;
use krilla::Document;
use krilla::geom::{Rect, Size, Transform};
use krilla::graphic::Graphic;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};

use super::error::Error;
use super::imposition::{Imposition, Paper};
use super::run::Run;

fn points(millimetres: f64) -> f32 {
    (millimetres * 72.0 / 25.4) as f32
}

fn size([width, height]: [f64; 2]) -> Result<Size, Error> {
    Size::from_wh(points(width), points(height)).ok_or_else(|| Error("a page cannot be that size".to_owned()))
}

pub fn write(run: &Run, imposition: &Imposition) -> Result<Vec<u8>, Error> {
    let (paper, card) = (size(imposition.paper)?, size(run.format.with_bleed())?);
    let ([width, height], bleed) = (run.format.size.map(points), points(run.format.bleed));
    let trim = Rect::from_xywh(bleed, bleed, width, height).filter(|_| imposition.kind == Paper::Card);
    let (mut document, mut graphics) = (Document::new(), BTreeMap::new());
    document.set_metadata(
        Metadata::new().title(sanitize(&run.title).into_owned()).creator("Cardwright".to_owned()),
    );
    for page in imposition.pages(run) {
        let mut sheet = document.start_page_with(PageSettings::new(paper).with_trim_box(trim));
        let mut surface = sheet.surface();
        if let Some(marks) = imposition.marks(run, &page) {
            surface.draw_svg(&run.parse(&marks.svg.0, None)?, paper, SvgSettings::default());
        }
        for slot in page.slots {
            let graphic = match graphics.entry(slot.face) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let tree = run.tree(slot.face.map(|face| &run.faces[face]))?;
                    let mut builder = surface.stream_builder();
                    builder.surface().draw_svg(&tree, card, SvgSettings::default());
                    new.insert(Graphic::new(builder.finish(), false))
                }
            };
            let [x, y] = slot.centre.map(points);
            surface.push_transform(&Transform::from_rotate_at(slot.degrees as f32, x, y));
            surface
                .push_transform(&Transform::from_translate(x - card.width() / 2.0, y - card.height() / 2.0));
            surface.draw_graphic(graphic.clone());
            surface.pop();
            surface.pop();
        }
    }
    document.finish().map_err(|error| Error(format!("cannot make the PDF: {error}")))
}
