//! Finds numbers in text, and tells when two spellings are one number.

use crate::base::text::pattern;

/// Relative differences below this come from floating-point arithmetic.
const NOISE: f64 = 1e-12;
/// A reference that prints more decimals than this did not choose how many.
const MOST_CHOSEN_DECIMALS: i32 = 4;
/// Enough of a number that the reference left unrounded.
const ENOUGH_DECIMALS: i32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// The same number, however it is written, or within the tolerance.
    Equal,
    /// Rightly rounded, but to fewer decimals than the reference chose.
    Rounded,
    Different,
}

/// The length of the number that `rest` starts with. `before` is the line up to there.
pub fn length_at(rest: &str, before: &str) -> Option<usize> {
    let first = rest.chars().next().filter(|c| c.is_ascii_digit() || "-−.".contains(*c))?;
    // As in `1-9`, `--5` and `No.5`.
    if !first.is_ascii_digit() && before.ends_with(|c: char| c.is_alphanumeric() || c == first || c == ')') {
        return None;
    }
    let plain = pattern!(r"^([-−][$€£]?)?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+][0-9]+|E[0-9]+\b)?").find(rest)?;
    // A list such as `1,200,3` has no groups of thousands.
    let grouped = pattern!(r"^((?:[-−][$€£]?)?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?)(?:$|[^0-9,]|,[^0-9]|,$)");
    let may_be_grouped = rest[plain.end()..].starts_with(',') && !before.ends_with(',');
    Some(may_be_grouped.then(|| grouped.captures(rest)).flatten().map_or(plain.end(), |found| found[1].len()))
}

fn bare(number: &str) -> String {
    number.replace('−', "-").replace([',', '$', '€', '£'], "")
}

pub fn value(number: &str) -> f64 {
    bare(number).parse().unwrap_or(f64::NAN)
}

/// Negative for a number such as `1.2e+06`, whose last digit stands for more than one.
pub fn decimals(number: &str) -> i32 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let written = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    written.saturating_sub(exponent.parse().unwrap_or(0))
}

/// `precision` is the most decimals that the reference ever prints in this place.
pub fn compare(expected: &str, actual: &str, precision: i32, tolerance: f64) -> Agreement {
    if expected == actual {
        return Agreement::Equal;
    }
    let (wanted, shown) = (value(expected), value(actual));
    let (gap, shown_decimals) = ((wanted - shown).abs(), decimals(actual));
    let is_whole = |number: &str| !number.contains(['.', 'e', 'E']);
    let noise = NOISE * wanted.abs().max(1.0);
    let rounds_to = |decimals: i32| gap <= 0.5 * 10f64.powi(-decimals) + noise;
    if is_whole(expected) && is_whole(actual) {
        // A float cannot tell long whole numbers apart.
        let digits = |number: &str| bare(number).trim_start_matches(['-', '0']).to_owned();
        let is_same = gap == 0.0 && digits(expected) == digits(actual);
        return if is_same || (gap > 0.0 && gap <= tolerance) { Agreement::Equal } else { Agreement::Different };
    }
    // Where the reference drops trailing zeros, `2.5` is exact. A place with no decimals holds whole numbers.
    let is_longer = precision > 0 && shown_decimals > precision && rounds_to(precision);
    let is_shorter = !is_whole(actual) && shown_decimals < decimals(expected) && rounds_to(shown_decimals);
    match () {
        _ if gap <= tolerance + noise || is_longer => Agreement::Equal,
        _ if is_shorter && precision > MOST_CHOSEN_DECIMALS && shown_decimals >= ENOUGH_DECIMALS => Agreement::Equal,
        _ if is_shorter && !actual.ends_with(".0") => Agreement::Rounded,
        _ => Agreement::Different,
    }
}

#[cfg(test)]
mod tests {
    use super::Agreement::*;
    use super::*;

    #[test]
    fn spellings_of_one_number_agree() {
        for (expected, actual, agreement) in [
            ("5", "5.00", Equal),
            ("1234567", "1,234,567", Equal),
            ("7", "007", Equal),
            ("0.00", "-0.00", Equal),
            ("69.67", "69.66666666666667", Equal),
            ("69.66666666666667", "69.67", Equal),
            ("0.30000000000000004", "0.3", Equal),
            ("1000000", "1e+06", Equal),
            ("69.67", "69.7", Rounded),
            ("67.04", "67.0", Different),
            ("67.25", "67", Different),
            ("69.67", "69.66", Different),
            ("7", "7.4", Different),
            ("5", "-5", Different),
            ("51090942171709440000", "51090942171709440001", Different),
        ] {
            assert_eq!(compare(expected, actual, decimals(expected), 0.0), agreement, "{expected} {actual}");
        }
        assert_eq!([0.01, 0.001].map(|tolerance| compare("3.142", "3.15", 3, tolerance)), [Equal, Different]);
    }
}
