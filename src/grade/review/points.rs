//! `points.csv`, where a person gives points. It is made once, and from then on only read.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::base::csv::{as_text, table};
use crate::base::files;
use crate::base::text::suggestion;
use crate::model::{Row, Rubric};

pub const POINTS_FILE: &str = "points.csv";
/// Columns that are there for the reader. Under any other heading, a number is taken for points.
const REMARKS: [&str; 5] = ["", "name", "note", "notes", "comment"];

/// By student, then by item.
#[derive(Default)]
pub struct GivenPoints(BTreeMap<String, BTreeMap<String, f64>>);

/// A cell without the apostrophe that keeps a spreadsheet from reading it as a formula.
fn plain(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    cell.strip_prefix('\'').filter(|rest| as_text(rest) != *rest).unwrap_or(cell)
}

impl GivenPoints {
    pub fn read(folder: &Path, rubric: &Rubric) -> Result<GivenPoints> {
        let path = folder.join(POINTS_FILE);
        let text = files::read_text(&path)?.unwrap_or_default();
        let items: Vec<_> = rubric.items.iter().map(|item| (item.name.clone(), item.points)).collect();
        GivenPoints::parse(&text, &items).with_context(|| path.display().to_string())
    }

    fn parse(text: &str, items: &[(String, f64)]) -> Result<GivenPoints> {
        let mut given = GivenPoints::default();
        if text.trim().is_empty() {
            return Ok(given);
        }
        let is_key = |cell: &str| plain(cell).eq_ignore_ascii_case("student");
        let read_with = |separator: u8| {
            let mut reader = csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(separator)
                .from_reader(text.as_bytes());
            let records: Vec<csv::StringRecord> = reader.records().collect::<Result<_, _>>().ok()?;
            let start = records.iter().position(|record| record.iter().any(is_key))?;
            Some(records[start..].to_vec())
        };
        let records = b",;\t|"
            .iter()
            .find_map(|&separator| read_with(separator))
            .context("no row has a `student` column; restore the heading row")?;
        let headings = &records[0];
        let key = headings.iter().position(is_key).unwrap_or(0);
        for record in &records[1..] {
            let line = record.position().map_or(0, |position| {
                text[..position.byte() as usize].matches('\n').count()
                    + text[position.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count()
                    + 1
            });
            let student = plain(record.get(key).unwrap_or(""));
            given.0.entry(student.to_owned()).or_default();
            for (column, cell) in
                record.iter().map(plain).enumerate().filter(|&(column, cell)| column != key && !cell.is_empty())
            {
                let Some(heading) = headings.get(column).map(plain) else {
                    bail!("line {line} has more cells than there are headings; write a fraction as 1.5")
                };
                let number = cell.replace(',', ".").parse::<f64>().ok();
                let Some((item, most)) = items.iter().find(|(name, ..)| name.eq_ignore_ascii_case(heading)) else {
                    anyhow::ensure!(
                        number.is_none() || REMARKS.contains(&&*heading.to_lowercase()),
                        "the column `{heading}` is no rubric item; {}",
                        suggestion(heading, items.iter().map(|(name, ..)| &**name))
                    );
                    continue;
                };
                let points = number.filter(|points| (0.0..=*most).contains(points));
                let points = points.with_context(|| format!("line {line}: `{cell}` is not a number from 0 to {most} for {item}; correct it, or leave the cell empty"))?;
                if given
                    .0
                    .entry(student.to_owned())
                    .or_default()
                    .insert(item.clone(), points)
                    .is_some_and(|earlier| earlier != points)
                {
                    bail!("line {line}: {student} already has other points for {item}; keep one row");
                }
            }
        }
        Ok(given)
    }

    pub fn of(&self, student: &str) -> Option<&BTreeMap<String, f64>> {
        // A spreadsheet drops the zeros that a number starts with.
        let as_a_number = || {
            self.0.get(student.trim_start_matches('0')).filter(|_| student.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let exact = self.0.get(student);
        exact.filter(|points| !points.is_empty()).or_else(as_a_number).or(exact)
    }

    /// Those who were given points but are not in this class.
    pub fn strangers(&self, rows: &[Row]) -> Vec<&str> {
        let is_used =
            |points| rows.iter().any(|row| self.of(&row.student.id).is_some_and(|used| std::ptr::eq(used, points)));
        let unused = self.0.iter().filter(|(_, points)| !points.is_empty() && !is_used(*points));
        unused.map(|(student, _)| &**student).collect()
    }

    /// Those who await points but have no row, having handed in after the file was made.
    pub fn unlisted<'r>(&self, rows: &'r [Row]) -> Vec<&'r str> {
        let unlisted =
            rows.iter().filter(|row| row.grade.awaits_points_by_hand() && self.of(&row.student.id).is_none());
        unlisted.map(|row| &*row.student.id).collect()
    }
}

pub fn write_blank_if_absent(folder: &Path, rubric: &Rubric, rows: &[Row]) -> Result<()> {
    let by_person: Vec<&str> = rubric.items.iter().filter(|item| item.is_by_person()).map(|item| &*item.name).collect();
    let headings = ["student", "name"].into_iter().chain(by_person.iter().copied()).map(as_text).collect();
    let blank = |row: &Row| {
        [vec![as_text(&row.student.id), as_text(&row.student.name)], vec![String::new(); by_person.len()]].concat()
    };
    files::write_if_absent(&folder.join(POINTS_FILE), table([headings].into_iter().chain(rows.iter().map(blank)))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<GivenPoints> {
        GivenPoints::parse(text, &[("style".into(), 2.0)])
    }

    #[test]
    fn a_file_reads_as_spreadsheets_save_it() {
        for text in [
            "student,style\n'=a,1.5\n",
            "Week 5\n\nStudent;name;Style\n=a ;A;1,5\n;;\n",
            "style\tstudent\n1.50\t'=a",
            "student,Remarks,style\n=a,see me,1.5",
        ] {
            assert_eq!(parse(text).unwrap().of("=a").unwrap()["style"], 1.5, "{text}");
        }
    }

    #[test]
    fn a_mistake_gets_its_line_and_a_remedy() {
        for (text, message) in [
            ("student,style\n\na,3\n", "line 3: `3` is not a number from 0 to 2"),
            ("student,style\na,1,5\n", "line 2 has more cells"),
            ("student,stlye\na,1\n", "did you mean `style`?"),
            ("student,style\na,1\na,2\n", "line 3: a already has other points"),
        ] {
            let error = parse(text).err().unwrap().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
