//! Numbers as spreadsheets show them: `+1`, `007`, `1,200`, `3.00`, `$2` and `50%`.

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Whole(i64),
    Decimal,
}

/// A cell that is a number in at least one notation.
pub struct Number {
    /// What it is where the decimal mark is a point, and where it is a comma.
    pub with_point: Option<Amount>,
    pub with_comma: Option<Amount>,
    /// Whether it has a currency's sign or a per cent sign.
    pub has_unit: bool,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(whole) = scientific(text) {
            let amount = Some(Amount::Whole(whole));
            return Some(Self { with_point: amount, with_comma: amount, has_unit: false });
        }
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (before, after) = (text[..start].replace(SPACES, ""), text[end..].trim_matches(SPACES));
        let sign = before.replacen(CURRENCIES, "", 1);
        let unit = after.strip_suffix(CURRENCIES).or(after.strip_suffix('%'));
        if !matches!(sign.as_str(), "" | "+" | "-" | "−") || !unit.unwrap_or(after).is_empty() {
            return None;
        }
        let read = |mark| amount(&text[start..end], mark, matches!(sign.as_str(), "-" | "−"));
        let (with_point, with_comma) = (read('.'), read(','));
        with_point.or(with_comma)?;
        Some(Self { with_point, with_comma, has_unit: unit.is_some() || sign != before })
    }

    /// Its value, unless that depends on the notation.
    pub fn amount(&self) -> Option<Amount> {
        match (self.with_point, self.with_comma) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }

    /// The decimal mark that it shows to be in use, as `2.5` and `1,000,000` both show the point.
    pub fn decimal_mark(&self) -> Option<char> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }
}

/// `1.5E+04`. A spreadsheet shows a longer number in this way to round it, so that one stays a text.
fn scientific(text: &str) -> Option<i64> {
    const FIRST_ROUNDED: f64 = 1e11;
    let number: f64 = text.contains(['E', 'e']).then(|| text.replace(',', ".").parse().ok())??;
    let has_sign = text.to_uppercase().contains("E+");
    (has_sign && number.fract() == 0.0 && number.abs() < FIRST_ROUNDED).then_some(number as i64)
}

/// Whether it is `(3)` or `3-`: a negative number to an accountant, and on a card more often something else.
pub fn may_be_negative(text: &str) -> bool {
    let bare = text.strip_prefix('(').and_then(|open| open.strip_suffix(')')).or(text.strip_suffix('-'));
    bare.and_then(Number::parse).is_some()
}

fn amount(digits: &str, mark: char, is_negative: bool) -> Option<Amount> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, "0"));
    let separator = whole.chars().find(|c| !c.is_ascii_digit());
    let groups: Vec<&str> = whole.split(|c| Some(c) == separator).collect();
    let is_grouped = |separator| {
        (",.'’".contains(separator) || SPACES.contains(&separator))
            && groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    if !is_digits(fraction)
        || !groups.iter().all(|group| is_digits(group))
        || !separator.is_none_or(is_grouped)
    {
        return None;
    } else if fraction.bytes().any(|digit| digit != b'0') {
        return Some(Amount::Decimal);
    }
    format!("{}{}", if is_negative { "-" } else { "" }, groups.concat()).parse().ok().map(Amount::Whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_one_value_unless_its_mark_could_be_either() {
        let read = |text| Number::parse(text).map(|number| number.amount());
        for (text, value) in [
            ("+1", 1),
            ("007", 7),
            ("−3", -3),
            ("3.00", 3),
            ("3,0", 3),
            ("-$2", -2),
            ("2 €", 2),
            ("50%", 50),
            ("1,000,000", 1_000_000),
            ("1.200,00", 1200),
            ("1\u{a0}200", 1200),
            ("1'200", 1200),
            ("0,000", 0),
            ("1.50E+04", 15_000),
        ] {
            assert_eq!(read(text), Some(Some(Amount::Whole(value))), "{text}");
        }
        assert_eq!(["2.5", "0,125"].map(read), [Some(Some(Amount::Decimal)); 2]);
        assert_eq!(["1,200", "1.000"].map(read), [Some(None); 2]);
        assert_eq!(
            ["X", "5*", "1/2", "1-3", "1,2,3", "12 34", "$$2", "99999999999999999999"].map(read),
            [None; 8]
        );
    }
}
