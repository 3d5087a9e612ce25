//! Lines of text from a move file, however it was saved.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind};

use super::{Error, entry};

pub const LINE_LIMIT: usize = 64 * 1024;

const LINE_FEED: u16 = 0x0a;
const CARRIAGE_RETURN: u16 = 0x0d;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Bytes,
    Utf16Little,
    Utf16Big,
}

/// Reads lines that end in LF, CRLF or CR, in UTF-8, UTF-16 or Latin-1.
///
/// It never waits for more than the line that it returns, so it suits a terminal too.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    unread: VecDeque<u8>,
    encoding: Option<Encoding>,
    after_carriage_return: bool,
    ended: bool,
    may_wait: bool,
    count: usize,
}

impl<R: BufRead> Lines<R> {
    /// Reads from `source`.
    pub fn new(source: R) -> Lines<R> {
        Lines {
            source,
            unread: VecDeque::new(),
            encoding: None,
            after_carriage_return: false,
            ended: false,
            may_wait: true,
            count: 0,
        }
    }

    /// The next line as written, without its line end; `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<String>, Error> {
        self.next_line_with(&mut || Ok(()))
    }

    /// Whether anything but blank lines and comments remains.
    /// Unless `may_wait`, only what has already arrived is looked at.
    pub fn has_entries_left(mut self, may_wait: bool) -> bool {
        self.may_wait = may_wait;
        loop {
            match self.next_line() {
                Ok(Some(line)) if entry::content(&line).is_none() => {}
                Ok(None) => return false,
                Ok(Some(_)) | Err(_) => return true,
            }
        }
    }

    pub(super) fn next_line_with(&mut self, before_waiting: Hook) -> Result<Option<String>, Error> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.detect_encoding(before_waiting)?,
        };
        self.encoding = Some(encoding);
        self.count += 1;
        let mut units = Vec::new();
        loop {
            let Some(unit) = self.next_unit(encoding, before_waiting)? else {
                return Ok((!units.is_empty()).then(|| decode(&units, encoding)));
            };
            let completes_crlf = self.after_carriage_return && unit == LINE_FEED;
            self.after_carriage_return = unit == CARRIAGE_RETURN;
            match unit {
                _ if completes_crlf => {}
                LINE_FEED | CARRIAGE_RETURN => return Ok(Some(decode(&units, encoding))),
                0 => return Err(Error::NotText(self.count)),
                _ if units.len() == LINE_LIMIT => return Err(Error::LineTooLong(self.count)),
                _ => units.push(unit),
            }
        }
    }

    fn detect_encoding(&mut self, before_waiting: Hook) -> Result<Encoding, Error> {
        // A lone Enter at a terminal is a whole line: asking for a second byte would block.
        if self.fill(1, before_waiting)? && self.unread[0] != b'\n' {
            self.fill(if self.unread[0] == 0xef { 3 } else { 2 }, before_waiting)?;
        }
        let (encoding, mark_length) = match self.unread.make_contiguous() {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Bytes, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16Little, 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16Big, 2),
            [1..=0xff, 0, ..] => (Encoding::Utf16Little, 0),
            [0, 1..=0xff, ..] => (Encoding::Utf16Big, 0),
            _ => (Encoding::Bytes, 0),
        };
        self.unread.drain(..mark_length);
        Ok(encoding)
    }

    fn next_unit(&mut self, encoding: Encoding, before_waiting: Hook) -> Result<Option<u16>, Error> {
        let width = if encoding == Encoding::Bytes { 1 } else { 2 };
        if !self.fill(width, before_waiting)? {
            return Ok(None);
        }
        let unit = self.unread.drain(..width).fold(0, |unit, byte| unit << 8 | u16::from(byte));
        Ok(Some(if encoding == Encoding::Utf16Little { unit.swap_bytes() } else { unit }))
    }

    /// Whether `wanted` bytes could be had.
    fn fill(&mut self, wanted: usize, before_waiting: Hook) -> Result<bool, Error> {
        while self.unread.len() < wanted && self.may_wait && !self.ended {
            before_waiting()?;
            match self.source.fill_buf() {
                Ok(bytes) => {
                    let taken = bytes.len().min(LINE_LIMIT);
                    self.unread.extend(&bytes[..taken]);
                    self.source.consume(taken);
                    self.ended = taken == 0;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::Read(error)),
            }
        }
        Ok(self.unread.len() >= wanted)
    }
}

type Hook<'a> = &'a mut dyn FnMut() -> Result<(), Error>;

fn decode(units: &[u16], encoding: Encoding) -> String {
    if encoding == Encoding::Bytes
        && let Ok(text) = String::from_utf8(units.iter().map(|&unit| unit as u8).collect())
    {
        return text;
    }
    // Latin-1 bytes are their own code points, so this serves them as well.
    String::from_utf16_lossy(units)
}
