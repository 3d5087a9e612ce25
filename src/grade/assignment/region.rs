//! The `encoding` and `locale` of a course's computers.

use anyhow::Result;
use encoding_rs::Encoding;
use toml::Spanned;

use crate::base::text::pattern;
use crate::base::toml_file::TomlFile;

#[derive(Default)]
pub struct Region {
    pub encoding: Option<&'static Encoding>,
    /// Such as `de_DE`.
    pub locale: Option<String>,
}

impl Region {
    pub fn read(
        encoding: Option<&Spanned<String>>,
        locale: Option<&Spanned<String>>,
        file: &TomlFile,
    ) -> Result<Region> {
        let read_encoding = |name: &Spanned<String>| {
            let advice = "unknown encoding; name a code page, such as \"windows-1250\", \"shift_jis\" or \"gbk\". \
                          Files in Unicode are recognised anyway";
            let known = Encoding::for_label(name.get_ref().as_bytes()).filter(|known| known.is_ascii_compatible());
            known.ok_or_else(|| file.mistake(name.span(), advice))
        };
        let read_locale = |name: &Spanned<String>| {
            let parts = pattern!(r"(?i)^([a-z]{2,3})[_-]([a-z]{2})(\.utf-?8)?$").captures(name.get_ref().trim());
            let tidy = parts.map(|parts| format!("{}_{}", parts[1].to_lowercase(), parts[2].to_uppercase()));
            tidy.ok_or_else(|| file.mistake(name.span(), "a locale is a language and a country, such as \"de_DE\""))
        };
        Ok(Region { encoding: encoding.map(read_encoding).transpose()?, locale: locale.map(read_locale).transpose()? })
    }
}
