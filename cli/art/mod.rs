//! Cards as SVG, and the pieces that every page is built from.

pub mod palette;
pub mod svg;

/// Text that stays text inside an element or an attribute.
pub fn escape(text: &str) -> String {
    let text = cardwright_engine::internal::inert(text);
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// A page that stands alone: it runs no script and fetches nothing. `title` is already escaped.
pub fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n{body}</html>\n"
    )
}
