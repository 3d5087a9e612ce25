use anyhow::Result;

use crate::model::Grade;

pub fn render(grade: &Grade) -> Result<String> {
    Ok(serde_json::to_string_pretty(grade)? + "\n")
}
