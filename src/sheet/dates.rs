//! What a date or a time looks like once a spreadsheet has saved it as text, as it does to a cell typed as `1-3`,
//! `1/2` or `2:1`.

/// As spreadsheets shorten them in English, French, German, Spanish, Italian, Portuguese, Dutch, Swedish and Polish.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec janv févr fév mars avr mai juin juil août \
    déc jän mär märz mrz juni juli okt dez ene abr ago dic gen mag giu lug set ott fev out mrt mei maj \
    sty lut kwi cze lip sie wrz paź lis gru";

fn is_month(part: &str) -> bool {
    let part = part.to_lowercase();
    MONTHS.split(' ').any(|month| month == part)
}

/// `3-Jan`, `03-avr.`, `Jan-03`, `2026-01-03`, `1/3/2026`, `01/03/26` or `2:01`, but not range bands such as `6/12/24`.
pub(crate) fn is_date(text: &str) -> bool {
    if !(4..=24).contains(&text.len()) || !text.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let without_time = text.split_once([' ', 'T']).filter(|(_, time)| is_time(time)).map_or(text, |(day, _)| day);
    is_time(text) || is_day(without_time)
}

/// `1:10` may be odds, but nobody writes those as `1:02`.
fn is_time(text: &str) -> bool {
    let clock = text.strip_suffix(" AM").or_else(|| text.strip_suffix(" PM"));
    let parts: Vec<&str> = clock.unwrap_or(text).split(':').collect();
    let is_padded = |part: &str| part.len() == 2 && part.starts_with('0');
    parts.iter().all(|part| part.len() <= 2 && part.parse::<u8>().is_ok())
        && match parts[..] {
            [hours, minutes] => clock.is_some() || is_padded(hours) || is_padded(minutes),
            [_, minutes, seconds] => minutes.len() == 2 && is_padded(seconds),
            _ => false,
        }
}

fn is_day(text: &str) -> bool {
    let parts = text.split(['-', '/', '.', '年', '月', '日']).map(str::trim);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let number = |part: &str| part.parse::<u16>().ok();
    let is_year = |part: &str| number(part).is_some_and(|year| (1900..2100).contains(&year));
    let is_day_and_month =
        |a, b| matches!([number(a), number(b)], [Some(1..=31), Some(1..=12)] | [Some(1..=12), Some(1..=31)]);
    match parts[..] {
        [a, b] if text.ends_with('日') => is_day_and_month(a, b),
        [a, b] => (b.len() > 1 && number(b).is_some() && is_month(a)) || (number(a).is_some() && is_month(b)),
        [a, b, c] if is_month(b) => number(a).is_some() && number(c).is_some(),
        [year, a, b] if is_year(year) => is_day_and_month(a, b),
        [a, b, year] => {
            let padded = year.len() == 2 && number(year).is_some() && (a.starts_with('0') || b.starts_with('0'));
            (is_year(year) || padded) && is_day_and_month(a, b)
        }
        _ => false,
    }
}

/// Whether a spreadsheet might take this text for a date, a time or a number, as it does `1-3` and `3+` in a CSV file.
pub(crate) fn may_become_a_date(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_of_dates = |word: &str| {
        let start: String = word.chars().take(3).collect();
        is_month(&start) || ["a", "p", "am", "pm"].iter().any(|half| half.eq_ignore_ascii_case(word))
    };
    let is_plain = |c: char| c.is_alphanumeric() || " -–/:.,+()".contains(c);
    text.len() <= 40
        && text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(is_plain)
        && words.all(is_of_dates)
}
