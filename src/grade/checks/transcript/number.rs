//! Tells whether two spellings are one number.

/// Relative differences below this come from floating-point arithmetic.
const NOISE: f64 = 1e-12;
/// Those below this may come from a constant that the handout left open, as 3.14 for pi.
const NEAR: f64 = 1e-3;
/// A reference that prints more decimals than this did not choose how many.
const MOST_CHOSEN_DECIMALS: i32 = 4;
/// Enough of a number that the reference left unrounded.
const ENOUGH_DECIMALS: i32 = 2;

/// Those before `Near` are the due value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// `5.00` for `5`, `69.666` for `69.67`, or within the tolerance.
    Equal,
    /// `007` for `7`, or the reverse.
    Padded,
    /// `69.7` for `69.67`.
    Rounded,
    /// `69.66` for `69.67`. Only a person can say whether that will do.
    Near,
    Different,
}

fn bare(number: &str) -> String {
    number.replace('−', "-").replace(|c: char| !c.is_ascii() || ",$".contains(c), "")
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

pub fn leading_zeros(number: &str) -> usize {
    let number = bare(number);
    let whole = number.trim_start_matches('-').split(['.', 'e', 'E']).next().unwrap_or_default();
    whole.len().saturating_sub(whole.trim_start_matches('0').len().max(1))
}

/// `most_decimals` is the most that the reference ever prints in this place.
pub fn compare(due: &str, shown: &str, most_decimals: i32, tolerance: f64) -> Agreement {
    if due == shown {
        return Agreement::Equal;
    }
    let (wanted, printed) = (value(due), value(shown));
    let (gap, noise) = ((wanted - printed).abs(), NOISE * wanted.abs());
    let equal = if leading_zeros(due) == leading_zeros(shown) { Agreement::Equal } else { Agreement::Padded };
    let is_whole = |number: &str| !number.contains(['.', 'e', 'E']);
    if is_whole(due) && is_whole(shown) {
        // A float cannot tell long whole numbers apart.
        let digits = |number: &str| bare(number).trim_start_matches(['-', '0']).to_owned();
        let is_same = if gap == 0.0 { digits(due) == digits(shown) } else { gap <= tolerance };
        return if is_same { equal } else { Agreement::Different };
    }
    // Where the reference drops trailing zeros, its `2.5` is exact.
    let precision = if due.contains(['e', 'E']) { decimals(due) } else { most_decimals };
    let (unit, shown_decimals) = (|decimals: i32| 10f64.powi(-decimals), decimals(shown));
    let rounds_to = |decimals| gap <= 0.5 * unit(decimals) + noise;
    let is_longer = (precision > 0 || !is_whole(due)) && shown_decimals > precision && rounds_to(precision);
    let is_shorter = printed != 0.0 && shown_decimals < decimals(due) && rounds_to(shown_decimals);
    let is_near = gap <= NEAR * wanted.abs() || gap <= unit(precision.min(shown_decimals)) + noise;
    match () {
        _ if gap <= tolerance + noise || is_longer => equal,
        _ if tolerance > 0.0 => Agreement::Different,
        _ if is_shorter
            && precision > MOST_CHOSEN_DECIMALS
            && shown_decimals >= ENOUGH_DECIMALS
            && rounds_finely(wanted, gap) =>
        {
            equal
        }
        _ if is_shorter => Agreement::Rounded,
        _ if is_near => Agreement::Near,
        _ => Agreement::Different,
    }
}

/// `0.01` is no way to write `0.005001`.
fn rounds_finely(wanted: f64, gap: f64) -> bool {
    gap <= 0.5 * 10f64.powi(-ENOUGH_DECIMALS) * wanted.abs()
}

#[cfg(test)]
mod tests {
    use super::Agreement::*;
    use super::*;

    #[test]
    fn spellings_of_one_number_agree() {
        for (due, shown, agreement) in [
            ("5", "5.00", Equal),
            ("1234567", "1,234,567", Equal),
            ("0.00", "-0.00", Equal),
            ("0.5", ".5", Equal),
            ("-150.00", "-₹150", Equal),
            ("69.67", "69.66666666666667", Equal),
            ("69.66666666666667", "69.67", Equal),
            ("0.30000000000000004", "0.3", Equal),
            ("1000000", "1e+06", Equal),
            ("3.976e-19", "3.9756e-19", Equal),
            ("7", "007", Padded),
            ("05", "5", Padded),
            ("69.67", "69.7", Rounded),
            ("67.25", "67", Rounded),
            ("0.005001", "0.01", Rounded),
            ("69.67", "69.66", Near),
            ("78.54", "78.50", Near),
            ("7", "7.4", Near),
            ("67.25", "67.00", Different),
            ("5", "-5", Different),
            ("3.976e-19", "3.976e-28", Different),
            ("51090942171709440000", "51090942171709440001", Different),
        ] {
            assert_eq!(compare(due, shown, decimals(due), 0.0), agreement, "{due} {shown}");
        }
    }

    #[test]
    fn a_tolerance_leaves_nothing_to_ask() {
        assert_eq!([0.01, 0.001].map(|tolerance| compare("3.142", "3.15", 3, tolerance)), [Equal, Different]);
        assert_eq!(compare("1.414214", "1.4", 6, 0.001), Different);
    }
}
