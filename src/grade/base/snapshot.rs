//! insta's snapshot files. insta has no public writer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use yaml_rust2::YamlLoader;

use crate::base::files;
use crate::base::text::printable;

pub struct Snapshot {
    pub description: String,
    /// Short facts, which survive `cargo insta accept`.
    pub info: Vec<(String, String)>,
    pub body: String,
}

pub fn pending_path(snapshot: &Path) -> PathBuf {
    snapshot.with_extension("snap.new")
}

impl Snapshot {
    pub fn info(&self, key: &str) -> Option<&str> {
        self.info.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// A JSON string is a YAML string, so nothing in it can be taken for YAML.
    pub fn render(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(printable(text)).to_string();
        let info: String = self.info.iter().map(|(key, value)| format!("  {key}: {}\n", quoted(value))).collect();
        format!(
            "---\ndescription: {}\ninfo:\n{info}---\n{}\n",
            quoted(&self.description),
            printable(self.body.trim_end())
        )
    }

    pub fn read(path: &Path) -> Result<Option<Snapshot>> {
        let Some(text) = files::read_text(path)? else { return Ok(None) };
        let parse = || {
            let (header, body) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
            let header = YamlLoader::load_from_str(header).ok()?.into_iter().next()?;
            let facts = header["info"].as_hash().into_iter().flatten();
            let text_of =
                |value: &yaml_rust2::Yaml| value.as_str().map(String::from).or(value.as_i64().map(|n| n.to_string()));
            let info = facts.filter_map(|(key, value)| Some((text_of(key)?, text_of(value)?))).collect();
            Some(Snapshot {
                description: text_of(&header["description"]).unwrap_or_default(),
                info,
                body: body.trim_end().to_owned(),
            })
        };
        parse().map(Some).with_context(|| {
            format!("{} is not a snapshot: it must begin with a header between two `---` lines", path.display())
        })
    }
}
