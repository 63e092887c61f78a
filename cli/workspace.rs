//! From a command's flags to a loaded game, and back to the command that plays it.

use std::path::Path;
use std::rc::Rc;

use cardwright_engine::internal::batch::Subject;
use cardwright_engine::internal::{
    Bundle, Player, Record, Ruleset, SEED_LIMIT, Session, Settings, is_refusal, plain_item, with_note,
};
use cardwright_engine::{Diagnostic, Error, Pack};
use include_dir::{Dir, include_dir};
use serde_json::{Value as Json, json};

use crate::args::{Setup, Sources, Tweaks};
use crate::failure::{Done, Failure};
use crate::output::{self, quoted};

static BUILT_IN: [(&str, Dir); 2] = [
    ("content", include_dir!("$CARGO_MANIFEST_DIR/content")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

fn built_in_pack() -> Pack {
    let mut files = Vec::new();
    for (root, top) in &BUILT_IN {
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            let path = |file: &include_dir::File| {
                format!("{root}/{}", file.path().to_string_lossy().replace('\\', "/"))
            };
            files.extend(folder.files().map(|file| (path(file), file.contents())));
        }
    }
    Pack::from_files("built in", files)
}

fn folder_pack(folder: &Path) -> Done<Pack> {
    let shown = folder.display();
    if !folder.is_dir() {
        Err(Failure::Usage(format!("there is no pack at {shown}: it is not a folder")))
    } else if !folder.join("content").is_dir()
        && !folder.join("scripts").is_dir()
        && folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    {
        Err(Failure::Usage(format!(
            "{shown} is not a pack: name the folder that has content/ or scripts/ in it"
        )))
    } else {
        Ok(Pack::folder(folder))
    }
}

impl Sources {
    /// Every pack, the lowest first.
    pub fn packs(&self) -> Done<Vec<Pack>> {
        let local = match &self.rev {
            Some(revision) => Some(crate::git::pack_at(revision)?),
            None => (!self.no_local).then(|| Pack::folder(".")),
        };
        let named = self.packs.iter().map(|folder| folder_pack(folder));
        [built_in_pack()].into_iter().chain(local).map(Ok).chain(named).collect()
    }
}

impl Tweaks {
    pub fn settings(&self) -> Settings {
        let seats = Some(self.players.len()).filter(|&seats| seats > 0);
        Settings {
            options: self.options.clone(),
            without: self.without.clone(),
            seats,
            ..Settings::default()
        }
    }
}

pub fn fresh_seed() -> u64 {
    // Short enough to read out and type again.
    rand::random_range(0..SEED_LIMIT.min(1_000_000_000))
}

impl Setup {
    pub fn subject(&self) -> Done<Subject> {
        Ok(Subject {
            bundle: Bundle::gather(&self.sources.packs()?, &self.game)?,
            settings: self.tweaks.settings(),
        })
    }

    /// Loads the game and shows its warnings.
    pub fn load(&self) -> Done<Rc<Ruleset>> {
        let rules = self.subject()?.load()?;
        output::faults(&rules.warnings);
        Ok(rules)
    }

    /// A game that has got as far as its first question.
    pub fn start(&self, rules: &Rc<Ruleset>, players: &[Player], seed: u64) -> Done<Session> {
        let session = Session::start(rules.clone(), seed);
        match session.fault() {
            Some(fault)
                if is_refusal(fault) && session.events().is_empty() && !self.tweaks.options.is_empty() =>
            {
                Err(Failure::Refused(fault.clone()))
            }
            Some(fault) if session.events().is_empty() => {
                Err(self.reproducible(fault.clone(), players, seed).into())
            }
            _ => Ok(session),
        }
    }

    /// The `play` command for this setup, less its seed.
    pub fn play_command(&self, players: &[Player]) -> String {
        let Self { game, tweaks, sources, .. } = self;
        let mut words = vec!["cardwright".to_owned(), "play".to_owned(), game.clone()];
        let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        sources.rev.iter().for_each(|revision| flag("rev", revision.clone()));
        sources.packs.iter().for_each(|folder| flag("pack", folder.display().to_string()));
        tweaks.options.iter().for_each(|(name, value)| flag("set", format!("{name}={value}")));
        tweaks.without.iter().for_each(|id| flag("without", id.clone()));
        flag("players", players.iter().map(Player::to_string).collect::<Vec<_>>().join(","));
        words.extend(sources.no_local.then(|| "--no-local".to_owned()));
        words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }

    pub fn reproducible(&self, fault: Diagnostic, players: &[Player], seed: u64) -> Diagnostic {
        with_note(fault, format!("to see it happen: {} --seed {seed}", self.play_command(players)))
    }
}

/// Who plays where `--players` is not given.
pub fn default_players(rules: &Ruleset) -> Vec<Player> {
    let named = |seat: usize| rules.definition.players.get(seat).and_then(|name| name.parse().ok());
    (0..rules.seats).map(|seat| named(seat).unwrap_or(Player::Strong)).collect()
}

pub fn load(packs: &[Pack], game: &str) -> Result<Rc<Ruleset>, Error> {
    Ruleset::load(Bundle::gather(packs, game)?, Settings::default()).map(Rc::new)
}

pub fn describe_game(rules: &Ruleset) -> Json {
    let definition = &rules.definition;
    let options = definition.options.iter().map(|option| {
        let one_of: Vec<_> = option.one_of.iter().map(|&choice| plain_item(rules, choice)).collect();
        let default = plain_item(rules, option.default);
        json!({ "name": option.name, "about": option.about, "default": default, "min": option.min, "max": option.max, "one_of": one_of })
    });
    json!({
        "id": definition.id,
        "name": definition.name,
        "about": definition.about,
        "help": definition.help,
        "seats": definition.seats,
        "min_seats": definition.min_seats,
        "players": definition.players,
        "options": options.collect::<Vec<_>>(),
    })
}

pub fn current_rules(record: &Record, sources: &Sources) -> Done<Rc<Ruleset>> {
    let bundle = Bundle::gather(&sources.packs()?, &record.start.game)?;
    Ok(Rc::new(Ruleset::load(bundle, record.start.settings())?))
}
