//! The `[late]` table of `assignment.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono_tz::{TZ_VARIANTS, Tz};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::base::toml_file::TomlFile;
use crate::model::{LateRule, Moment, Penalty, Period};

type Times = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LateSettings {
    due: Spanned<Value>,
    zone: Option<Spanned<String>>,
    #[serde(default)]
    grace_minutes: u32,
    penalty: Option<Spanned<Value>>,
    #[serde(default)]
    per: Period,
    most: Option<Spanned<Value>>,
    #[serde(default)]
    extensions: Times,
    #[serde(default)]
    handed_in: Times,
    canvas_deducts: Option<bool>,
}

impl LateSettings {
    pub fn rule(&self, file: &TomlFile) -> Result<LateRule> {
        let times = |times: &Times| -> Result<_> {
            times.iter().map(|(student, time)| Ok((student.clone(), moment(time, file)?))).collect()
        };
        let amount = |value: &Option<Spanned<Value>>| value.as_ref().map(|value| penalty(value, file)).transpose();
        let due = moment(&self.due, file)?;
        Ok(LateRule {
            due,
            zones: match &self.zone {
                Some(name) => vec![zone(name, file)?],
                None => zones_that_fit(due),
            },
            grace_minutes: self.grace_minutes,
            penalty: amount(&self.penalty)?.unwrap_or(Penalty::Points(0.0)),
            per: self.per,
            most: amount(&self.most)?,
            extensions: times(&self.extensions)?,
            handed_in: times(&self.handed_in)?,
            canvas_deducts: self.canvas_deducts,
        })
    }
}

fn zone(name: &Spanned<String>, file: &TomlFile) -> Result<Tz> {
    // `EST` is in the database too, as a clock that never changes, which is seldom what is meant.
    let mut places = TZ_VARIANTS.into_iter().filter(|zone| zone.name().contains('/') || *zone == Tz::UTC);
    let wanted = name.get_ref().trim().replace(' ', "_");
    let advice = "this is no time zone; name a region and a city, such as \"America/New_York\" or \"Europe/Berlin\"";
    places.find(|zone| zone.name().eq_ignore_ascii_case(&wanted)).ok_or_else(|| file.mistake(name.span(), advice))
}

fn zones_that_fit(due: Moment) -> Vec<Tz> {
    let fits = |zone: &Tz| due.in_zone(*zone)[0].naive_local() == due.clock;
    let zones: Vec<Tz> = TZ_VARIANTS.into_iter().filter(fits).collect();
    if zones.is_empty() { TZ_VARIANTS.to_vec() } else { zones }
}

fn moment(value: &Spanned<Value>, file: &TomlFile) -> Result<Moment> {
    let moment = match value.get_ref() {
        Value::String(text) => Moment::parse(text),
        Value::Datetime(time) => Moment::parse(&time.to_string()),
        _ => None,
    };
    let advice = "this is no time; write it year first, as \"2026-03-01 23:59\" or \"2026-03-01 23:59 -05:00\"";
    moment.ok_or_else(|| file.mistake(value.span(), advice))
}

fn penalty(value: &Spanned<Value>, file: &TomlFile) -> Result<Penalty> {
    let penalty = match value.get_ref() {
        Value::Integer(points) => Some(Penalty::Points(*points as f64)),
        Value::Float(points) => Some(Penalty::Points(*points)),
        Value::String(text) => text.strip_suffix('%').and_then(|part| part.trim().parse().ok()).map(Penalty::Percent),
        _ => None,
    };
    let is_sound = |&(Penalty::Points(amount) | Penalty::Percent(amount)): &Penalty| (0.0..=1e6).contains(&amount);
    let advice = "write the points to take off, such as 2, or a share of the maximum, such as \"10%\"";
    penalty.filter(is_sound).ok_or_else(|| file.mistake(value.span(), advice))
}
