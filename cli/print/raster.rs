//! Cards as bitmaps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cardwright_engine::internal::batch;
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::run::{Face, Run};
use crate::failure::{Done, Failure};
use crate::text::plural;
use crate::{output, storage};

const DOTS_AN_INCH: f64 = 300.0;

pub fn pixels_at_300_dpi(run: &Run) -> [u32; 2] {
    run.format.with_bleed().map(|side| (side / 25.4 * DOTS_AN_INCH).round() as u32)
}

pub fn blank([width, height]: [u32; 2]) -> Done<Pixmap> {
    let mut pixmap = Pixmap::new(width, height)
        .ok_or_else(|| Failure::Usage("a picture cannot be that size".to_owned()))?;
    pixmap.fill(Color::WHITE);
    Ok(pixmap)
}

/// A face or, with `None`, the back.
pub fn render(run: &Run, face: Option<&Face>, size: [u32; 2]) -> Done<Pixmap> {
    let (tree, mut pixmap) = (run.tree(face)?, blank(size)?);
    let scale =
        Transform::from_scale(size[0] as f32 / tree.size().width(), size[1] as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(pixmap)
}

/// In RGB, marked as 300 dpi.
pub fn encode(pixmap: &Pixmap) -> Done<Vec<u8>> {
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
    written.map_err(|error| Failure::Usage(format!("cannot make a PNG: {error}")))?;
    Ok(bytes)
}

pub fn on_all_cores<T: Sync, R: Send>(tasks: &[T], work: impl Fn(&T) -> Done<R> + Sync) -> Done<Vec<R>> {
    batch::each(tasks, crate::args::cores(), work).into_iter().collect()
}

/// For `cards.png`, it writes `cards-01-TYPE.png` and so on, and `cards-back.png`. Gives the first's name.
pub fn write_each(run: &Run, out: &Path, has_back: bool) -> Done<PathBuf> {
    let named = |suffix: &str| {
        let mut name = out.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{suffix}.png"));
        out.with_file_name(name)
    };
    let digits = run.cards.len().to_string().len();
    let mut tasks: Vec<(Option<&Face>, Vec<PathBuf>)> =
        run.faces.iter().map(|face| (Some(face), Vec::new())).collect();
    for (&face, number) in run.cards.iter().zip(1..) {
        tasks[face].1.push(named(&format!("{number:0digits$}-{}", run.faces[face].card.card_type)));
    }
    tasks.extend(has_back.then(|| (None, vec![named("back")])));
    on_all_cores(&tasks, |(face, paths)| {
        let bytes = encode(&render(run, *face, pixels_at_300_dpi(run))?)?;
        paths.iter().try_for_each(|path| storage::save(path, &bytes))
    })?;
    let written = Vec::from_iter(tasks.into_iter().flat_map(|(_, paths)| paths));
    warn_of_leftovers(out, &written);
    Ok(written.into_iter().next().unwrap_or_default())
}

/// An earlier print's cards would go to the print shop with these.
fn warn_of_leftovers(out: &Path, written: &[PathBuf]) {
    let own = BTreeSet::from_iter(written.iter().filter_map(|path| path.file_name()));
    let start = format!("{}-", out.file_stem().unwrap_or_default().display());
    let is_a_card = |name: &str| {
        name.ends_with(".png")
            && name.strip_prefix(&start).is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let names =
        out.with_file_name(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let others =
        Vec::from_iter(names.filter(|name| !own.contains(&**name) && is_a_card(&name.to_string_lossy())));
    if let Some(first) = others.iter().min() {
        let count = plural(others.len(), "card");
        output::warning(&format!(
            "this folder also holds {count} of an earlier print, such as {}",
            first.display()
        ));
    }
}
