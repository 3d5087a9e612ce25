//! What `init` writes.

use crate::checks::tictactoe::{self, Handout};

/// cargo-insta starts by asking Cargo about the folder. A package of this name keeps it from warning.
const STUB_MANIFEST: &str = "\
# Lets `cargo insta review` work in this folder. Nothing is compiled.
[package]
name = \"insta\"
version = \"1.49.0\"
edition = \"2021\"

[lib]
path = \"none.rs\"

[workspace]
";
const INSTA_SETTINGS: &str =
    "# Finds the pending files even where Git ignores them.\nreview:\n  include_ignored: true\n";
const GIT_IGNORE: &str = "/results/\n/review/\n/Cargo.lock\n*.snap.new\n";

/// By name: what the review and Git need.
pub const SUPPORT_FILES: [(&str, &str); 3] =
    [("Cargo.toml", STUB_MANIFEST), ("insta.yaml", INSTA_SETTINGS), (".gitignore", GIT_IGNORE)];

pub fn settings(handout: Option<&Handout>, own_settings: &str) -> String {
    let (variant, rules, items) = match handout {
        Some(handout) => (format!("variant = \"{}\"\n", handout.name), tictactoe::SETTINGS, handout.rubric),
        None => (String::new(), "", include_str!("templates/reference.toml")),
    };
    let common = include_str!("templates/common.toml");
    format!(
        "# Every setting is explained in docs/assignments.md of ttt-grade.\nformat = 1\n{variant}{own_settings}{rules}{common}{items}"
    )
}
