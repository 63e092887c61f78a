//! From a game to paper, to pictures and to Tabletop Simulator.

mod artwork;
pub mod html;
mod imposition;
pub mod pdf;
pub mod raster;
mod run;
mod selection;
pub mod tts;

pub use artwork::MAX_FONT_BYTES;
pub use imposition::Imposition;
pub use run::{Run, check};
