//! Characters that Word draws by other means than their own code: symbol fonts, and raised or lowered text.

/// The Symbol font from code 0x20 on, and from 0xA1 on. A space in the second stands for a piece of a tall bracket or
/// the like.
const SYMBOL_LOW: &str =
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑";
/// What Word's automatic corrections type, and the usual ticks.
const WINGDINGS: [(u8, char); 16] = [
    (0x4a, '☺'),
    (0x4b, '😐'),
    (0x4c, '☹'),
    (0x6c, '●'),
    (0xa7, '▪'),
    (0xdf, '←'),
    (0xe0, '→'),
    (0xe1, '↑'),
    (0xe2, '↓'),
    (0xe7, '⇐'),
    (0xe8, '⇒'),
    (0xf3, '⇔'),
    (0xfb, '✗'),
    (0xfc, '✓'),
    (0xfd, '☒'),
    (0xfe, '☑'),
];
const RAISED: [&str; 2] = ["0123456789+-−=()ni ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ "];
const LOWERED: [&str; 2] = ["0123456789+-−=()nij ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙᵢⱼ "];

fn is_symbol_font(font: &str) -> bool {
    font == "Symbol" || font.starts_with("Wingdings") || font == "Webdings"
}

/// Such a font's codes may be stored as they are, or with 0xF000 added.
pub fn in_font(c: char, font: &str) -> String {
    let code = match c as u32 {
        code @ 0xf020..=0xf0ff => code as u8,
        code @ 0x21..=0xff if is_symbol_font(font) => code as u8,
        _ => return c.to_string(),
    };
    let known = match (font, usize::from(code)) {
        (_, 0x20) => Some(' '),
        ("Symbol", code @ 0xa1..) => SYMBOL_HIGH.chars().nth(code - 0xa1).filter(|&known| known != ' '),
        ("Symbol", code) => SYMBOL_LOW.chars().nth(code - 0x20),
        ("Wingdings", _) => WINGDINGS.iter().find(|(known, _)| *known == code).map(|&(_, known)| known),
        _ => None,
    };
    known.map_or("[symbol]".to_owned(), String::from)
}

/// `⁹`, or `^(x+1)` where Unicode has no such letters.
pub fn raised(text: &str) -> String {
    shifted(text, RAISED, '^')
}

pub fn lowered(text: &str) -> String {
    shifted(text, LOWERED, '_')
}

fn shifted(text: &str, [plain, small]: [&str; 2], sign: char) -> String {
    let one = |c: char| plain.chars().zip(small.chars()).find(|&(known, _)| known == c).map(|(_, small)| small);
    text.chars().map(one).collect::<Option<String>>().unwrap_or_else(|| format!("{sign}({text})"))
}
