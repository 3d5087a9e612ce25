//! What the grader and a supervisor say to each other.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, Shutdown, SocketFlags, SocketType, recvmsg, sendmsg, shutdown, socketpair,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Protections;
use crate::model::Limits;

const LONGEST_MESSAGE: usize = 64 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub writable: PathBuf,
    pub readable: Vec<PathBuf>,
    pub user: Option<u32>,
    pub namespaces: bool,
    pub other_threads: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub folder: PathBuf,
    pub limits: Limits,
    pub skip_sleeps: bool,
    pub is_warm: bool,
    /// As in `limits`, which are sent without it.
    pub is_sanitized: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the terminal and the three standard streams, which are usually the terminal again. Gets exactly one reply.
    Launch(Launch),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready { supervisor: u32, protections: Protections },
    Ended { status: i32, leftovers: u64 },
    Failed(String),
}

pub struct Channel(pub OwnedFd);

impl Channel {
    pub fn pair() -> io::Result<(Channel, OwnedFd)> {
        let (ours, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        Ok((Channel(ours), theirs))
    }

    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let bytes = serde_json::to_vec(message)?;
        if bytes.len() > LONGEST_MESSAGE {
            return Err(io::Error::other("the command is longer than 64 KiB; shorten it"));
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut attachments = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attachments.push(SendAncillaryMessage::ScmRights(files));
        }
        retry_on_intr(|| sendmsg(&self.0, &[IoSlice::new(&bytes)], &mut attachments, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// `None` once the other side has hung up.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut bytes = [0; LONGEST_MESSAGE];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut attachments = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            recvmsg(&self.0, &mut [IoSliceMut::new(&mut bytes)], &mut attachments, RecvFlags::CMSG_CLOEXEC)
        })?;
        if received.bytes == 0 {
            return Ok(None);
        }
        let files = attachments.drain().find_map(|attachment| match attachment {
            RecvAncillaryMessage::ScmRights(files) => Some(files.collect()),
            _ => None,
        });
        Ok(Some((serde_json::from_slice(&bytes[..received.bytes])?, files.unwrap_or_default())))
    }

    pub fn hang_up(&self) {
        let _ = shutdown(&self.0, Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
