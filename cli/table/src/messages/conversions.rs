//! Makes messages from the engine's and the renderer's own types.

use cardwright_engine::{Appearance, GameInfo, Item};
use cardwright_render::drawing::Format;
use cardwright_render::palette;
use cardwright_render::renderer::Renderer;

use super::{Card, Corner, Example, Face, Game, GameOption, Reason, Scalar, Span, Symbol, Title};
use crate::gallery::Gallery;

/// Rules text that is printed smaller than this is also given in plain words, when its card is opened.
const SMALL_POINTS: f64 = 9.0;

impl Card {
    pub(crate) fn of(card: &cardwright_engine::Card, look: &Appearance, face: Face) -> Self {
        let details = look
            .figures
            .iter()
            .chain(&look.keywords)
            .chain(&look.stats)
            .chain([&look.about])
            .filter(|text| !text.is_empty());
        let details = details.map(String::as_str).collect::<Vec<_>>().join(". ");
        let fields = card.params.iter().chain(card.values.iter().filter(|(name, _)| details.contains(name)));
        let params = fields.filter(|(_, item)| matches!(item, Item::Int(_) | Item::Text(_)));
        let params = params.map(|(name, item)| (name.to_owned(), Scalar { item: item.clone() })).collect();
        Self {
            id: card.id,
            label: card.label.clone(),
            params,
            details,
            face,
            is_turned: false,
            is_new: false,
            host: None,
        }
    }
}

impl Face {
    pub(crate) fn of(renderer: &Renderer, face: &cardwright_render::face::Face, key: String) -> Self {
        let (drawing, look) = (renderer.face(face, Format::default()), face.look.clone());
        let has_art = renderer.art.contains_key(&face.card.card_type);
        let is_small = drawing.texts.iter().any(|text| text.what == "text" && text.points < SMALL_POINTS);
        let corner = |corner: cardwright_engine::Corner| Corner {
            name: corner.name,
            text: corner.text,
            is_changed: corner.is_changed,
            is_raised: corner.is_raised,
            is_better: corner.is_better,
        };
        Self {
            key,
            shape: drawing.size.aspect_ratio_width(),
            unshown: drawing.unshown,
            has_small_text: !look.about.is_empty() && (is_small || drawing.lacks.contains(&"text")),
            ink: palette::ink(&look.color, false).to_owned(),
            color: look.color,
            crop: has_art.then_some(look.crop),
            emblem: (!has_art).then(|| renderer.emblem(face)),
            has_symbol: look.symbol.is_some() && !has_art,
            pip: look.symbol.filter(|_| face.is_picture(has_art) && !look.value.is_empty()).map(Symbol::from),
            title: look.title,
            value: look.value,
            caption: look.caption,
            about: look.spans.into_iter().map(Span::from).collect(),
            corners: look.corners.into_iter().map(|own| own.map(corner)).collect(),
            marks: face.marks(&["top_left", "top_right", "bottom_left", "bottom_right"].into()),
            is_picture: face.is_picture(has_art),
        }
    }
}

impl From<cardwright_engine::Symbol> for Symbol {
    fn from(symbol: cardwright_engine::Symbol) -> Self {
        Self {
            ink: symbol.color.map(|color| palette::ink(&color, false).to_owned()),
            path: symbol.path,
            height: symbol.height,
        }
    }
}

impl From<cardwright_engine::Span> for Span {
    fn from(span: cardwright_engine::Span) -> Self {
        Self {
            text: span.text,
            is_bold: span.is_bold,
            is_italic: span.is_italic,
            symbol: span.symbol.map(Symbol::from),
        }
    }
}

impl Example {
    pub fn all(game: &cardwright_engine::Game, gallery: &Gallery) -> Vec<Self> {
        let drawn = |example: crate::examples::Example| Self {
            cards: example.cards.iter().map(|card| gallery.card(game.rules(), card)).collect(),
            verdict: example.verdict,
        };
        crate::examples::of(game).into_iter().map(drawn).collect()
    }
}

impl Reason {
    /// Files and lines are for the game's author.
    pub(crate) fn of(reason: cardwright_engine::Reason, is_for_author: bool) -> Self {
        Self {
            text: reason.text,
            amount: reason.amount,
            place: reason.place.filter(|_| is_for_author),
            details: reason.details.into_iter().map(|detail| Self::of(detail, is_for_author)).collect(),
        }
    }
}

impl Title {
    pub fn of(info: &GameInfo) -> Self {
        Self {
            id: info.id.clone(),
            name: info.name.clone(),
            about: info.about.clone(),
            help: info.help.clone(),
        }
    }
}

impl Game {
    pub fn of(info: &GameInfo) -> Self {
        let scalar = |item: &Item| Scalar { item: item.clone() };
        let options = info.options.iter().map(|option| GameOption {
            name: option.name.clone(),
            about: option.about.clone(),
            default: scalar(&option.default),
            min: option.min,
            max: option.max,
            one_of: option.one_of.iter().map(scalar).collect(),
        });
        Self {
            title: Title::of(info),
            seats: info.seats.clone(),
            min_seats: info.min_seats,
            players: info.players.clone(),
            options: options.collect(),
            teams: info.teams.clone(),
            decks: info.decks.clone(),
            scripted_players: info.scripted_players.clone(),
            usual_decks: info.usual_decks.clone(),
            deals_decks: info.deals_decks,
        }
    }
}
