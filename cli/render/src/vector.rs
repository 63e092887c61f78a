//! Reads a drawing into shapes and glyphs, for a PDF or a bitmap. It can reach no file and none of the machine's fonts.

use std::sync::Arc;

use resvg::usvg::fontdb::{Database, ID, Source};
use resvg::usvg::{self, FontFamily, FontResolver, FontStyle, ImageHrefResolver, ImageKind, Options, Tree};

use crate::fonts::{Fonts, Style, family};

#[derive(Clone)]
pub struct Parser {
    database: Arc<Database>,
    /// By each font's number.
    fonts: Vec<(ID, Style)>,
}

impl Parser {
    pub fn new(fonts: &Fonts) -> Self {
        let mut database = Database::new();
        let fonts = fonts.0.iter().map(|font| {
            let ids = database.load_font_source(Source::Binary(Arc::new(font.bytes.to_vec())));
            (ids.first().copied().unwrap_or_else(ID::dummy), font.style)
        });
        Self { fonts: fonts.collect(), database: Arc::new(database) }
    }

    /// For a drawing of our own, whose only image is `art`.
    pub fn drawing(&self, svg: &str, art: Option<&ImageKind>) -> Result<Tree, usvg::Error> {
        let images = ImageHrefResolver {
            resolve_string: Box::new(|_, _| art.cloned()),
            resolve_data: Box::new(|_, _, _| None),
        };
        self.parse(svg, images)
    }

    pub fn parse(&self, svg: &str, images: ImageHrefResolver) -> Result<Tree, usvg::Error> {
        let font_resolver =
            FontResolver { select_font: Box::new(|font, _| self.select(font)), ..FontResolver::default() };
        let options = Options {
            fontdb: self.database.clone(),
            font_resolver,
            image_href_resolver: images,
            ..Options::default()
        };
        Tree::from_str(svg, &options)
    }

    /// Our own drawings name a font by its number. An author's get one of that style.
    fn select(&self, font: &usvg::Font) -> Option<ID> {
        let named = (0..self.fonts.len())
            .find(|&number| font.families().first() == Some(&FontFamily::Named(family(number))));
        let wanted = Style { is_bold: font.weight() >= 600, is_italic: font.style() != FontStyle::Normal };
        let number = named.or_else(|| self.fonts.iter().position(|&(_, style)| style == wanted))?;
        Some(self.fonts[number].0)
    }
}
