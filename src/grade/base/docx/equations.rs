//! An equation on one line, as it would be typed: `(a+b)/2`, `√(x²+1)`.

use super::package::Element;
use super::symbols::{lowered, raised};

pub fn linear(element: &Element) -> String {
    let part = |name| element.at(&[name]).map(linear).unwrap_or_default();
    let joined = |name, between: &str| element.all(name).map(linear).collect::<Vec<_>>().join(between);
    // Such as `begChr` in the `dPr` of a `d`.
    let settings = format!("{}Pr", element.name);
    let setting = |name, usual| element.value(&[&settings, name]).unwrap_or(usual);
    let scripts = || lowered(&part("sub")) + &raised(&part("sup"));
    match &*element.name {
        "t" => element.text.clone(),
        // A function's name may be only upright letters, as in n log n.
        "r" if element.value(&["rPr", "sty"]) == Some("p") && is_word(&part("t")) => format!(" {} ", part("t")),
        "del" | "moveFrom" => String::new(),
        "f" if setting("type", "") == "noBar" => format!("{} over {}", grouped(part("num")), grouped(part("den"))),
        "f" => format!("{}/{}", grouped(part("num")), grouped(part("den"))),
        "sSup" | "sSub" | "sSubSup" => {
            let is_fenced = element.at(&["e"]).is_some_and(|base| base.at(&["d"]).is_some());
            let base = part("e").trim_end().to_owned();
            (if is_fenced || base.strip_prefix(' ').is_some_and(is_word) { base } else { grouped(base) }) + &scripts()
        }
        "sPre" => scripts() + &part("e"),
        "rad" => format!("{}√({})", raised(&part("deg")), part("e")),
        "d" => format!("{}{}{}", setting("begChr", "("), joined("e", setting("sepChr", "|")), setting("endChr", ")")),
        "nary" => format!("{}{} {}", setting("chr", "∫"), scripts(), grouped(part("e"))),
        "func" => format!(" {} {}", part("fName").trim(), grouped(part("e"))),
        "limLow" => part("e").trim_end().to_owned() + &lowered(&part("lim")),
        "limUpp" => part("e") + &raised(&part("lim")),
        "acc" => grouped(part("e")) + setting("chr", "\u{302}"),
        "bar" => format!("bar({})", part("e")),
        "m" => format!("[{}]", joined("mr", "; ")),
        "mr" => joined("e", ", "),
        "eqArr" => joined("e", "; "),
        "oMathPara" => joined("oMath", "\n"),
        _ => {
            let parts: Vec<_> = element.children.iter().map(|child| (child, linear(child))).collect();
            let mut text = String::new();
            for (index, (child, own)) in parts.iter().enumerate() {
                // 2½ must not read 21/2, nor ½x read 1/2x.
                let next = || parts[index + 1..].iter().find_map(|(_, next)| next.chars().next());
                let touches = || [text.chars().next_back(), next()].into_iter().flatten().any(joins_a_number);
                text += &if child.name == "f" && touches() { format!("({own})") } else { own.clone() };
            }
            text
        }
    }
}

fn is_word(text: &str) -> bool {
    text.len() > 1 && text.chars().all(|c| c.is_ascii_alphabetic())
}

fn joins_a_number(c: char) -> bool {
    c.is_alphanumeric() || "()/√".contains(c)
}

/// In parentheses, unless it is one number, one letter, or in them already.
fn grouped(text: String) -> String {
    let text = text.trim().to_owned();
    let is_number = text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_whole = is_number || text.chars().count() == 1 || inside.is_some_and(|inside| !inside.contains(['(', ')']));
    if is_whole { text } else { format!("({text})") }
}
