//! `print` and `export`.

use cardwright_core::base::wording::plural;
use cardwright_render::print::{self, Imposition, Run, html, pdf, tts};
use cardwright_render::svg::Format;

use crate::args::{Export, Paper, Print};
use crate::failure::{Done, Failure};
use crate::print::{png, with_run};
use crate::{output, storage};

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
        return with_run(&args.setup, &args.choice, format, |run| {
            let first = png::write_each(run, &args.out, args.backs)?;
            report(run, &format!("at 300 dpi, from {} on", first.display()))
        });
    }
    let paper = match args.paper {
        Paper::A4 => print::Paper::A4,
        Paper::Letter => print::Paper::Letter,
        Paper::Card => print::Paper::Card,
    };
    let imposition = Imposition::new(paper, format, args.backs)?;
    with_run(&args.setup, &args.choice, format, |run| {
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
        output::remark(advice);
        if args.backs {
            output::remark("Print on both sides, flipped on the long edge.");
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
    with_run(&args.setup, &args.choice, format, |run| {
        let (id, folder) = (&args.setup.game, &args.tts);
        let absolute = std::path::absolute(folder).map_err(|error| Failure::file("write", folder, &error))?;
        let save_picture = |name: &str, bytes: &[u8]| {
            storage::save(&folder.join(name), bytes)?;
            Done::Ok(match &args.url {
                Some(url) => format!("{}/{name}", url.trim_end_matches('/')),
                // Its own saves have the path as it is, with nothing escaped.
                None => {
                    format!("file:///{}", absolute.join(name).display().to_string().trim_start_matches('/'))
                }
            })
        };
        let ((saved, sheets), object) =
            (tts::write(run, id, save_picture)?, folder.join(format!("{id}.json")));
        storage::save(&object, saved)?;
        report(run, &format!("on {}, as {}", plural(sheets, "face sheet"), object.display()))?;
        output::remark(format!(
            "Copy {0}.json and {0}.png to Tabletop Simulator's folder Saves/Saved Objects.",
            args.setup.game
        ));
        output::remark(match &args.url {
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
