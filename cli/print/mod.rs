//! Chooses the cards to print, and saves what `cardwright-render` makes of them.

pub mod png;
mod selection;

use cardwright_core::base::wording::plural;
use cardwright_render::fonts::Fonts;
use cardwright_render::print::{Run, artwork, named};
use cardwright_render::svg::{Art, Format};

use crate::args::{Choice, Setup};
use crate::failure::{Done, Failure};
use crate::output;
use crate::workspace::fresh_seed;

/// Gets a run ready, shows its warnings, and gives it to `write`.
pub fn with_run(setup: &Setup, choice: &Choice, format: Format, write: impl FnOnce(&Run) -> Done) -> Done {
    let (loaded, seed) = (setup.load()?, setup.seed.unwrap_or_else(fresh_seed));
    let (rules, mut diagnostics) = (loaded.ruleset(), Vec::new());
    let selection = selection::select(setup, &loaded, choice, seed)?;
    if selection.cards.is_empty() {
        let reason = choice
            .since
            .as_ref()
            .map_or("there is no card".to_owned(), |since| format!("no card has changed since {since}"));
        return output::say(output::plain(&format!("{reason}, so nothing was written")));
    }
    let font_files = artwork::fonts(&rules, &mut diagnostics);
    let fonts = Fonts::new(&font_files);
    let mut run = Run::new(&rules, &selection.cards, format, &fonts, &mut diagnostics);
    if diagnostics.iter().any(|diagnostic| !diagnostic.is_warning()) {
        return Err(Failure::Content(diagnostics));
    }
    run.title.extend(selection.is_generated.then(|| format!(", seed {seed}")));
    diagnostics.extend(run.warnings(&rules));
    output::diagnostics(&diagnostics);
    let unnamed = Vec::from_iter(run.draw(None, Art::At("")).missing.iter().map(char::to_string));
    if !unnamed.is_empty() {
        output::warning(&format!("no font has these letters of the game's name: {}", named(&unnamed)));
    }
    if !selection.left_out.is_empty() {
        let count = plural(selection.left_out.len(), "card type");
        let source = if choice.deck.is_some() { "no deck list has" } else { "this setup does not make" };
        output::warning(&format!(
            "left out {count} that {source}: {}\n--all adds them",
            named(&selection.left_out)
        ));
    }
    write(&run)
}
