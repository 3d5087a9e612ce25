//! A pseudo-terminal that shows what the program writes and passes on what we type, and nothing else.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, SpecialCodeIndex, Termios, Winsize, tcflush,
    tcgetattr, tcsetattr, tcsetwinsize,
};

pub const END_OF_INPUT: &[u8] = b"\x04";
/// Makes the next key plain text.
const QUOTE: u8 = 0x16;

pub struct Terminal {
    keyboard_and_screen: OwnedFd,
    /// Our own non-blocking opening of the program's side, for asking what state it is in.
    probe: OwnedFd,
    settings: Termios,
}

impl Terminal {
    /// Also returns the program's side.
    pub fn open() -> io::Result<(Terminal, OwnedFd)> {
        let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        rustix::fs::fcntl_setfl(&ours, OFlags::NONBLOCK)?;
        unlockpt(&ours)?;
        let name = ptsname(&ours, Vec::new())?;
        let open =
            |extra| rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | extra, Mode::empty());
        let (theirs, probe) = (open(OFlags::empty())?, open(OFlags::NONBLOCK)?);
        let mut settings = tcgetattr(&probe)?;
        settings.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
        settings.local_modes |= LocalModes::IEXTEN;
        settings.input_modes -= InputModes::IXON;
        settings.output_modes -= OutputModes::OPOST;
        for editing_key in
            [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL, SpecialCodeIndex::VWERASE, SpecialCodeIndex::VREPRINT]
        {
            settings.special_codes[editing_key] = 0;
        }
        tcsetattr(&probe, OptionalActions::Now, &settings)?;
        // Wide, so that line editors do not wrap a long prompt.
        tcsetwinsize(&ours, Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 })?;
        Ok((Terminal { keyboard_and_screen: ours, probe, settings }, theirs))
    }

    /// Undoes whatever the last game did to it.
    pub fn reset(&self) -> io::Result<()> {
        tcflush(&self.probe, QueueSelector::IOFlush)?;
        Ok(tcsetattr(&self.probe, OptionalActions::Now, &self.settings)?)
    }

    pub fn screen(&self) -> BorrowedFd<'_> {
        self.keyboard_and_screen.as_fd()
    }

    pub fn device(&self) -> io::Result<u64> {
        Ok(rustix::fs::fstat(&self.probe)?.st_rdev)
    }

    pub fn press(&self, keys: &[u8]) -> io::Result<()> {
        match rustix::io::write(&self.keyboard_and_screen, keys)? {
            written if written == keys.len() => Ok(()),
            _ => Err(io::Error::other("the terminal did not take a whole line")),
        }
    }

    /// Types a line and Enter. No character of the line acts as a control key.
    pub fn enter_line(&self, line: &[u8]) -> io::Result<()> {
        let mut keys = Vec::with_capacity(line.len() + 1);
        for &key in line {
            keys.extend((key == QUOTE || END_OF_INPUT == [key]).then_some(QUOTE));
            keys.push(key);
        }
        keys.push(b'\n');
        self.press(&keys)
    }

    /// Whether the program takes keys one at a time. Also turns the kernel's echo off again, as we show the input.
    pub fn takes_single_keys(&self) -> io::Result<bool> {
        let mut settings = tcgetattr(&self.probe)?;
        if settings.local_modes.contains(LocalModes::ECHO) {
            settings.local_modes -= LocalModes::ECHO;
            tcsetattr(&self.probe, OptionalActions::Now, &settings)?;
        }
        Ok(!settings.local_modes.contains(LocalModes::ICANON))
    }

    pub fn has_unread_input(&self) -> bool {
        let mut request = [PollFd::new(&self.probe, PollFlags::IN)];
        poll(&mut request, Some(&Timespec::default())) != Ok(0)
    }

    /// Linux lets one reader at a time into a terminal, so even an empty non-blocking read is turned
    /// away while any thread of any process is inside a read. This needs no right over that process.
    pub fn has_reader(&self) -> bool {
        rustix::io::read(&self.probe, &mut [0u8; 0]) == Err(Errno::AGAIN)
    }

    /// Kernels that only imitate Linux may never show a reader.
    pub fn can_see_readers() -> bool {
        static ANSWER: LazyLock<bool> = LazyLock::new(|| {
            let Ok((terminal, theirs)) = Terminal::open() else { return false };
            thread::spawn(move || rustix::io::read(theirs, &mut [0u8; 1]));
            (0..500).any(|_| {
                thread::sleep(Duration::from_millis(1));
                terminal.has_reader()
            })
        });
        *ANSWER
    }
}
