//! Saves each card as a PNG of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cardwright_core::base::wording::plural;
use cardwright_render::print::raster::{encode, pixels_at_300_dpi, render};
use cardwright_render::print::{Face, Run, in_parallel};

use crate::failure::Done;
use crate::{output, storage};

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
    let saved = in_parallel(&tasks, |(face, paths)| {
        let bytes = encode(&render(run, *face, pixels_at_300_dpi(run))?)?;
        paths.iter().try_for_each(|path| storage::save(path, &bytes))
    });
    saved.into_iter().collect::<Done>()?;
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
