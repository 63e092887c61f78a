//! `print` and `export`.

use crate::args::{Export, Paper, Print};
use crate::art::svg::Format;
use crate::failure::Done;
use crate::output;
use crate::print::{Imposition, Run, html, pdf, raster, tts};
use crate::storage;
use crate::text::plural;

pub fn print(args: &Print) -> Done {
    let ending = args.out.extension().unwrap_or_default().to_ascii_lowercase();
    let is_square = ending == "png" || args.paper == Paper::Card;
    let format = Format {
        size: args.choice.size,
        bleed: args.bleed,
        is_colour_blind: args.choice.colour_blind,
        is_square,
    };
    if ending == "png" {
        return Run::with(&args.setup, &args.choice, format, |run| {
            let first = raster::write_each(run, &args.out, args.backs)?;
            report(run, &format!("at 300 dpi, from {} on", first.display()))
        });
    }
    let imposition = Imposition::new(args.paper, format, args.backs)?;
    Run::with(&args.setup, &args.choice, format, |run| {
        let (bytes, advice) = if ending == "pdf" {
            (pdf::write(run, &imposition)?, "Print it at 100%, or \"actual size\".")
        } else {
            (
                html::write(run, &imposition).into(),
                "Open it in a browser, and print at 100% with no margins or headers.",
            )
        };
        storage::save(&args.out, bytes)?;
        report(run, &format!("on {} in {}", plural(imposition.sheets(run), "sheet"), args.out.display()))?;
        output::aside(advice);
        if args.backs {
            output::aside("Print on both sides, flipped on the long edge.");
        }
        Ok(())
    })
}

pub fn export(args: &Export) -> Done {
    let format = Format {
        size: args.choice.size,
        bleed: 0.0,
        is_colour_blind: args.choice.colour_blind,
        is_square: true,
    };
    Run::with(&args.setup, &args.choice, format, |run| {
        let (object, sheets) = tts::write(run, &args.setup.game, &args.tts, args.url.as_deref())?;
        report(run, &format!("on {}, as {}", plural(sheets, "face sheet"), object.display()))?;
        output::aside(format!(
            "Copy {0}.json and {0}.png to Tabletop Simulator's folder Saves/Saved Objects.",
            args.setup.game
        ));
        output::aside(match &args.url {
            Some(url) => format!("Upload the other pictures to {url}"),
            None => "Only this machine sees the pictures. For other players, upload them and give --url."
                .to_owned(),
        });
        Ok(())
    })
}

fn report(run: &Run, whereabouts: &str) -> Done {
    output::say(output::plain(&format!("{}: {} {whereabouts}", run.title, plural(run.cards.len(), "card"))))
}
