//! Lets in only the grader's own browser.

use anyhow::{Result, anyhow};
use hyper::header::{HOST, ORIGIN};
use hyper::{Method, Request};

use crate::base::text::pattern;

pub struct Guard([u8; 32]);

impl Guard {
    pub fn new() -> Result<Guard> {
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|error| anyhow!("cannot make the link's secret: {error}"))?;
        Ok(Guard(key))
    }

    /// The first part of every path.
    pub fn secret(&self) -> String {
        self.ticket("")
    }

    /// Stands in for the secret on one path. A PDF can read its own address, so that must open nothing else.
    pub fn ticket(&self, path: &str) -> String {
        blake3::keyed_hash(&self.0, path.as_bytes()).to_hex()[..32].to_owned()
    }

    /// The path after the secret, or else why the request is refused.
    pub fn admit<'r, Body>(&self, request: &'r Request<Body>) -> Result<&'r str, &'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        // Any port will do, as a tunnel may use another. Any other name may be a stranger's that points here.
        let loopback = pattern!(r"^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$");
        let host = header(HOST).filter(|host| loopback.is_match(host));
        let host = host.ok_or("The desk answers only to 127.0.0.1 and localhost.")?;
        let is_own =
            header(ORIGIN).map_or(request.method() == Method::GET, |origin| origin == format!("http://{host}"));
        if !is_own {
            return Err("The desk answers only its own page.");
        }
        let (given, path) = request.uri().path().trim_start_matches('/').split_once('/').unwrap_or_default();
        // Hashes are compared in constant time.
        let is = |wanted: String| blake3::hash(given.as_bytes()) == blake3::hash(wanted.as_bytes());
        if is(self.secret()) || is(self.ticket(path)) {
            Ok(path)
        } else {
            Err("This link is incomplete or old. Use the one that `ttt-grade desk` printed when it last started.")
        }
    }
}
