//! An author's picture, checked and made ready to draw.

use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use base64::Engine;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use jpeg_encoder::{ColorType, Encoder};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Tree};

use crate::svg::NAMESPACE;
use crate::vector::Parser;

pub const MAX_BYTES: usize = 32 << 20;
const MAX_PIXELS: u64 = 25_000_000;
/// A larger bitmap is scaled down. This is 600 dpi across a poker card.
const USEFUL_SIDE: u32 = 1500;
/// A larger PNG with no transparency is a painting or a photograph, and goes on as a JPEG of this quality.
const LARGE_PNG_BYTES: usize = 256 << 10;
const JPEG_QUALITY: u8 = 92;
const MAX_EXPANDED_BYTES: usize = 16 << 20;
/// An SVG can ask for any amount of work in a few lines.
const PATIENCE: Duration = Duration::from_secs(5);
const TRIAL_SIDE: u32 = 400;
/// The XML parser goes down as many calls as the file has open tags.
const PARSER_STACK_BYTES: usize = 256 << 20;

pub struct Picture {
    pub image: ImageKind,
    media_type: &'static str,
    bytes: Arc<Vec<u8>>,
    /// The files that it names, which are not read.
    pub links: Vec<String>,
}

pub struct PictureError {
    pub message: String,
    /// From 1.
    pub line_and_column: Option<(usize, usize)>,
}

impl<T: Into<String>> From<T> for PictureError {
    fn from(message: T) -> Self {
        Self { message: message.into(), line_and_column: None }
    }
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// A browser fits an SVG into its window as the file itself says, so the file is made to say "fill it".
pub fn svg_address(text: &str) -> String {
    let mut text = with_namespace(text);
    if let Some(start) = text.find("<svg ").or(text.find("<svg\n")).map(|start| start + "<svg".len()) {
        let end = text[start..].find('>').map_or(start, |length| start + length);
        let others = text[start..end].replace("preserveAspectRatio", "data-fit");
        text.replace_range(start..end, &format!(" preserveAspectRatio=\"xMidYMid slice\"{others}"));
    }
    data_address("image/svg+xml", text.as_bytes())
}

/// Browsers show no SVG that leaves out its namespace.
fn with_namespace(text: &str) -> String {
    if text.contains("xmlns=") {
        text.to_owned()
    } else {
        text.replacen("<svg", &format!("<svg xmlns=\"{NAMESPACE}\""), 1)
    }
}

/// Reads only as far as its size. What it is goes by its bytes, whatever its name says.
pub fn open_bitmap(bytes: &[u8]) -> Result<(impl ImageDecoder, ImageFormat), PictureError> {
    let format = image::guess_format(bytes).ok();
    let format = format.filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg));
    let format = format.ok_or("this picture is neither a PNG nor a JPEG")?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let most = MAX_PIXELS / 1_000_000;
        return Err(
            format!("this picture has {width} x {height} pixels, and the limit is {most} million").into()
        );
    }
    Ok((decoder, format))
}

/// The decoder paints what a JPEG lacks grey, and says nothing.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The segments before the scan are stepped over, since one may hold a whole thumbnail.
    let mut rest = &jpeg[2..];
    while let &[0xFF, marker @ ..=0xFE, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}

/// The encoder of `image` would take most of a print's time.
fn write_jpeg(pixels: &RgbImage, out: &mut Vec<u8>) -> Result<(), PictureError> {
    let side = |side: u32| u16::try_from(side).map_err(|_| "a side of this picture has over 65,535 pixels");
    let (width, height) = (side(pixels.width())?, side(pixels.height())?);
    let encoded = Encoder::new(out, JPEG_QUALITY).encode(pixels, width, height, ColorType::Rgb);
    encoded.map_err(|error| format!("this picture cannot be stored: {error}").into())
}

fn damaged(error: image::ImageError) -> PictureError {
    format!("this picture cannot be read: {}", error.to_string().trim()).into()
}

impl Picture {
    pub fn address(&self) -> String {
        match self.image {
            ImageKind::SVG(_) => svg_address(&String::from_utf8_lossy(&self.bytes)),
            _ => data_address(self.media_type, &self.bytes),
        }
    }

    pub fn bitmap(bytes: Vec<u8>) -> Result<Self, PictureError> {
        let (mut decoder, format) = open_bitmap(&bytes)?;
        if format == ImageFormat::Jpeg && is_cut_short(&bytes) {
            return Err("this picture cannot be read: its end is missing".into());
        }
        // A camera stores a photograph as its sensor lay, and PDF does not read the note that says so.
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        let shorter = pixels.width().min(pixels.height());
        let is_painting = || {
            bytes.len() > LARGE_PNG_BYTES
                && (!pixels.has_alpha() || pixels.to_rgba8().pixels().all(|pixel| pixel[3] == u8::MAX))
        };
        let wanted = if format == ImageFormat::Png && is_painting() { ImageFormat::Jpeg } else { format };
        let mut kept = bytes;
        if wanted != format || orientation != Orientation::NoTransforms || shorter > USEFUL_SIDE {
            if shorter > USEFUL_SIDE {
                let scaled =
                    |side: u32| (u64::from(side) * u64::from(USEFUL_SIDE) / u64::from(shorter)) as u32;
                pixels = pixels.thumbnail_exact(scaled(pixels.width()), scaled(pixels.height()));
            }
            pixels.apply_orientation(orientation);
            kept = Vec::new();
            match wanted {
                ImageFormat::Jpeg => write_jpeg(&pixels.into_rgb8(), &mut kept)?,
                _ => pixels.write_to(Cursor::new(&mut kept), wanted).map_err(damaged)?,
            }
        }
        let bytes = Arc::new(kept);
        let image = if wanted == ImageFormat::Jpeg {
            ImageKind::JPEG(bytes.clone())
        } else {
            ImageKind::PNG(bytes.clone())
        };
        Ok(Self { image, media_type: wanted.to_mime_type(), bytes, links: Vec::new() })
    }

    /// It is drawn once, small, on a thread that is given up if that takes too long.
    pub fn svg(text: &str, parser: &Parser) -> Result<Self, PictureError> {
        let (text, parser, (sender, receiver)) = (with_namespace(text), parser.clone(), mpsc::channel());
        let trial = move || {
            let tried = parse(&text, &parser).map(|(tree, links)| {
                let scale = TRIAL_SIDE as f32 / tree.size().width().max(tree.size().height());
                if let Some(mut pixmap) = Pixmap::new(TRIAL_SIDE, TRIAL_SIDE) {
                    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
                }
                Self {
                    image: ImageKind::SVG(tree),
                    media_type: "image/svg+xml",
                    bytes: Arc::new(text.into()),
                    links,
                }
            });
            let _given_up = sender.send(tried);
        };
        let spawned = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn(trial);
        spawned.map_err(|error| format!("cannot draw this picture: {error}"))?;
        receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            Err(format!("this picture cannot be drawn within the limit of {} seconds", PATIENCE.as_secs())
                .into())
        })
    }
}

/// Gives the files that it names too.
fn parse(text: &str, parser: &Parser) -> Result<(Tree, Vec<String>), PictureError> {
    if let Some((declared, rest)) = text.find("<!ENTITY").zip(text.rfind("<!ENTITY")).map(|(first, last)| {
        let end = text[last..].find("<svg").map_or(text.len(), |length| last + length);
        (&text[first..end], &text[end..])
    }) && (declared.contains('&') || declared.len() * rest.matches('&').count() > MAX_EXPANDED_BYTES)
    {
        return Err("this picture's entities would make it too large".into());
    }
    let (links, error) = (Mutex::new(Vec::new()), Mutex::new(None));
    let resolver = ImageHrefResolver {
        resolve_string: Box::new(|link, _| {
            links.lock().unwrap_or_else(PoisonError::into_inner).push(link.to_owned());
            None
        }),
        resolve_data: Box::new(|media_type, bytes, _| {
            let inner = match std::str::from_utf8(&bytes).ok().filter(|_| media_type == "image/svg+xml") {
                Some(text) => parse(text, parser).map(|(tree, _)| ImageKind::SVG(tree)),
                None => Picture::bitmap(bytes.to_vec()).map(|picture| picture.image),
            };
            inner
                .map_err(|inner| *error.lock().unwrap_or_else(PoisonError::into_inner) = Some(inner.message))
                .ok()
        }),
    };
    let tree = parser.parse(text, resolver).map_err(|error| match error {
        usvg::Error::ParsingFailed(error) => PictureError {
            message: format!("this picture is not well-formed SVG: {error}"),
            line_and_column: Some((error.pos().row as usize, error.pos().col as usize)),
        },
        other => format!("this picture cannot be drawn: {other}").into(),
    })?;
    match error.into_inner().unwrap_or_else(PoisonError::into_inner) {
        Some(message) => Err(format!("a picture inside this one is faulty: {message}").into()),
        None => Ok((tree, links.into_inner().unwrap_or_else(PoisonError::into_inner))),
    }
}
