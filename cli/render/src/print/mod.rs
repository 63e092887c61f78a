//! From drawings of cards to PDF, HTML, PNG and Tabletop Simulator. Each gives bytes, which the caller saves.

pub mod artwork;
mod error;
pub mod html;
mod imposition;
mod parallel;
pub mod pdf;
pub mod raster;
mod run;
pub mod tts;

pub use error::Error;
pub use imposition::{Imposition, Paper};
pub use parallel::in_parallel;
pub use run::{Face, Run, check, faces, identity, named};
