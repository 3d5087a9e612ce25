//! The desk: a page on the grader's own machine for scoring by hand, on the same plain files as `class`.
//!
//! The server's thread only checks requests and passes them on. Another owns the class and answers them in turn.

mod documents;
mod frame;
mod guard;
mod highlight;
mod hints;
mod list;
mod review;
mod routes;
mod scoring;
mod server;
mod session;
mod source;
mod stamps;
mod student;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use guard::Guard;
use routes::{Call, Reply};
use server::Server;
pub use session::Session;
use tokio::sync::oneshot;

/// After this long without a request, the files are looked at and the report is written.
const IDLE: Duration = Duration::from_millis(400);

pub struct Desk {
    server: Arc<Server>,
    port: u16,
    calls: mpsc::Receiver<(Call, oneshot::Sender<Reply>)>,
}

impl Desk {
    /// Port 0 is any free one.
    pub fn listen(port: u16) -> Result<Desk> {
        let taken = || format!("cannot listen on port {port}; give another with --port, or leave that out");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(taken)?;
        let (sender, calls) = mpsc::channel();
        let server = Arc::new(Server { guard: Guard::new()?, calls: sender, waiting: 0.into() });
        let desk = Desk { server: server.clone(), port: listener.local_addr()?.port(), calls };
        server.spawn(listener)?;
        Ok(desk)
    }

    pub fn link(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.server.guard.secret())
    }

    /// Until the process is stopped. Nothing is lost by that, since each change is on disk before it is answered.
    pub fn serve(&self, session: &mut Session, on_call: &mut dyn FnMut()) {
        let Server { guard, waiting, .. } = &*self.server;
        source::warm_up(session.class);
        loop {
            match self.calls.recv_timeout(IDLE) {
                Ok((call, reply_to)) => {
                    waiting.fetch_sub(1, Relaxed);
                    on_call();
                    // Whoever asked may have gone.
                    let _ = reply_to.send(routes::answer(session, guard, &call));
                }
                Err(_) => session.catch_up(&|| waiting.load(Relaxed) == 0),
            }
        }
    }
}
