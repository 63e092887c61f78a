//! Cards as bitmaps.

use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::error::Error;
use super::run::{Face, Run};

const DOTS_AN_INCH: f64 = 300.0;

pub fn pixels_at_300_dpi(run: &Run) -> [u32; 2] {
    run.format.with_bleed().map(|side| (side / 25.4 * DOTS_AN_INCH).round() as u32)
}

pub fn blank([width, height]: [u32; 2]) -> Result<Pixmap, Error> {
    let mut pixmap =
        Pixmap::new(width, height).ok_or_else(|| Error("a picture cannot be that size".to_owned()))?;
    pixmap.fill(Color::WHITE);
    Ok(pixmap)
}

/// A face or, with `None`, the back.
pub fn render(run: &Run, face: Option<&Face>, size: [u32; 2]) -> Result<Pixmap, Error> {
    let (tree, mut pixmap) = (run.tree(face)?, blank(size)?);
    let scale =
        Transform::from_scale(size[0] as f32 / tree.size().width(), size[1] as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(pixmap)
}

/// In RGB, marked as 300 dpi.
pub fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, Error> {
    let (mut bytes, dots_a_metre) = (Vec::new(), (DOTS_AN_INCH / 0.0254).round() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: dots_a_metre,
        yppu: dots_a_metre,
        unit: png::Unit::Meter,
    }));
    let rgb: Vec<u8> = pixmap.data().chunks(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&rgb).and_then(|()| writer.finish()));
    written.map_err(|error| Error(format!("cannot make a PNG: {error}")))?;
    Ok(bytes)
}
