//! A deck for Tabletop Simulator: sheets of faces, a back, and the saved object that names them.

use cardwright_core::base::wording::sanitize;
use resvg::tiny_skia::{PixmapPaint, Transform};
use serde_json::{Map, Value as Json, json};

use super::error::Error;
use super::parallel::in_parallel;
use super::raster::{blank, encode, pixels_at_300_dpi, render};
use super::run::{Face, Run};

/// The size that its manual advises keeping under, and the grid of its template.
const MAX_PIXELS: u32 = 4096;
const MAX_GRID: [u32; 2] = [10, 7];
/// A sheet's last place is for what a hidden card shows.
const FACES_A_SHEET: usize = 69;
const THUMBNAIL_PIXELS: u32 = 256;

/// Gives the saved object, and the number of sheets. `save` stores a picture by name, and gives its address.
pub fn write<E: From<Error>>(
    run: &Run,
    id: &str,
    save: impl Fn(&str, &[u8]) -> Result<String, E>,
) -> Result<(String, usize), E> {
    let full = pixels_at_300_dpi(run);
    let back = save(&format!("{id}-back.png"), &encode(&render(run, None, within(full, [MAX_PIXELS; 2]))?)?)?;
    save(&format!("{id}.png"), &encode(&render(run, None, within(full, [THUMBNAIL_PIXELS; 2]))?)?)?;
    let mut sheets = Map::new();
    for (faces, number) in run.faces.chunks(FACES_A_SHEET).zip(1..) {
        let ([columns, rows], bytes) = sheet(run, faces)?;
        let described = json!({
            "FaceURL": save(&format!("{id}-faces-{number}.png"), &bytes)?,
            "BackURL": back,
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": true,
            "UniqueBack": false,
        });
        sheets.insert(number.to_string(), described);
    }
    let saved = json!({ "SaveName": as_text(&run.title), "ObjectStates": [deck(run, &sheets)] });
    Ok((format!("{saved:#}\n"), sheets.len()))
}

fn within(size: [u32; 2], most: [u32; 2]) -> [u32; 2] {
    let scale =
        [0, 1].map(|axis| f64::from(most[axis]) / f64::from(size[axis])).into_iter().fold(1.0, f64::min);
    size.map(|side| (f64::from(side) * scale) as u32)
}

/// In the grid that leaves each card the most pixels.
fn sheet(run: &Run, faces: &[Face]) -> Result<([u32; 2], Vec<u8>), Error> {
    let places = faces.len() as u32 + 1;
    let cell_in = |grid: [u32; 2]| within(pixels_at_300_dpi(run), grid.map(|count| MAX_PIXELS / count));
    let grids = (2..=MAX_GRID[0]).map(|columns| [columns, places.div_ceil(columns).max(2)]);
    let best = grids
        .filter(|grid| grid[1] <= MAX_GRID[1])
        .min_by_key(|&grid| (u32::MAX - cell_in(grid)[0], grid[0] * grid[1]));
    let grid @ [columns, rows] = best.unwrap_or(MAX_GRID);
    let cell = cell_in(grid);
    let tasks = Vec::from_iter(faces.iter().map(Some).zip(0..).chain([(None, columns * rows - 1)]));
    let mut sheet = blank([columns * cell[0], rows * cell[1]])?;
    for (card, place) in in_parallel(&tasks, |&(face, place)| (render(run, face, cell), place)) {
        let [x, y] = [place % columns * cell[0], place / columns * cell[1]].map(|pixels| pixels as i32);
        sheet.draw_pixmap(x, y, card?.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
    Ok((grid, encode(&sheet)?))
}

fn deck(run: &Run, sheets: &Map<String, Json>) -> Json {
    let face_down = json!({
        "posX": 0, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 180, "scaleX": 1, "scaleY": 1, "scaleZ": 1,
    });
    let card = |&face: &usize| {
        let number = face / FACES_A_SHEET + 1;
        json!({
            "Name": "Card",
            "Transform": face_down,
            "Nickname": as_text(&run.faces[face].card.label),
            "Description": description(&run.faces[face]),
            // The hundreds are its sheet.
            "CardID": 100 * number + face % FACES_A_SHEET,
            "CustomDeck": { number.to_string(): sheets[&number.to_string()] },
            "Hands": true,
        })
    };
    let cards: Vec<Json> = run.cards.iter().map(card).collect();
    // A deck has at least two cards.
    if let [only] = &cards[..] {
        return only.clone();
    }
    json!({
        "Name": "DeckCustom",
        "Transform": face_down,
        "Nickname": as_text(&run.title),
        "DeckIDs": Vec::from_iter(cards.iter().map(|card| &card["CardID"])),
        "CustomDeck": sheets,
        "ContainedObjects": cards,
    })
}

fn description(Face { look, .. }: &Face) -> String {
    let figures = Vec::from_iter(look.figures.iter().chain(&look.keywords).chain(&look.stats).cloned());
    let figures = as_text(&figures.join(", "));
    let tagged =
        |text: String, tag: &str, is_on: bool| if is_on { format!("[{tag}]{text}[/{tag}]") } else { text };
    let spans = look
        .spans
        .iter()
        .map(|span| tagged(tagged(as_text(&span.text), "b", span.is_bold), "i", span.is_italic));
    format!("{figures}\n{}", String::from_iter(spans)).trim().to_owned()
}

/// Its tooltips take words in square brackets for markup, and have no way to escape them.
fn as_text(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(sanitize)).join("\n").replace('[', "(").replace(']', ")")
}
