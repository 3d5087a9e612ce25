//! Starts a built program again and again in one sandbox, each time as if it were the first.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::sandbox::{Launch, Sandbox};
use super::session::Session;
use super::{Limits, Step, Stop, Transcript, scratch, tree};

/// A command, to be run in the sandbox's folder or a subfolder of it.
#[derive(Debug, Clone, Default)]
pub struct Invocation {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub subfolder: PathBuf,
}

/// A quicker way to start a program, whose results must be checked against the ordinary way.
pub struct Shortcut {
    pub invocation: Invocation,
    /// The command is a warm runtime, which plays one game after another.
    pub is_warm: bool,
}

pub struct Program {
    /// The built files, which no sandbox can see.
    files: PathBuf,
    readable: Vec<PathBuf>,
    ordinary: Invocation,
    shortcut: Option<Shortcut>,
    limits: Limits,
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = tree::remove(&self.files);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A new process, as its author would start it.
    Fresh,
    /// Through the shortcut, with pauses skipped and less patience for a spin.
    Quick,
}

pub struct Runner {
    program: Arc<Program>,
    session: Option<Session>,
    sandbox: Sandbox,
    pristine: Option<u64>,
}

impl Runner {
    /// Takes over the sandbox in which the program was built.
    pub fn new(sandbox: Sandbox, ordinary: Invocation, shortcut: Option<Shortcut>, limits: Limits) -> Result<Runner> {
        let files = scratch::new_folder("built", 0o700)?;
        tree::copy(sandbox.folder(), &files).context("cannot keep a copy of the built program")?;
        let program = Arc::new(Program { files, readable: sandbox.readable().to_vec(), ordinary, shortcut, limits });
        Ok(Runner { program, session: None, sandbox, pristine: None })
    }

    /// Another runner of the same program, in a sandbox of its own.
    pub fn twin(&self) -> Result<Runner> {
        let sandbox = Sandbox::new(self.program.readable.clone())?;
        Ok(Runner { program: Arc::clone(&self.program), session: None, sandbox, pristine: None })
    }

    pub fn start(&mut self, pace: Pace) -> Result<Step> {
        if let Some(session) = &mut self.session {
            if pace == Pace::Quick
                && session.recycle(&self.sandbox)?
                && tree::fingerprint(self.sandbox.folder()).ok() == self.pristine
            {
                return session.begin(&self.sandbox);
            }
            session.stop(&self.sandbox)?;
        }
        self.restore_files()?;
        let launch = match pace {
            Pace::Fresh => self.sandbox.prepare(&self.program.ordinary, self.program.limits),
            Pace::Quick => self.quick_launch(),
        };
        self.session.insert(Session::launch(&self.sandbox, &launch)?).begin(&self.sandbox)
    }

    fn quick_launch(&self) -> Launch {
        let Program { ordinary, shortcut, limits, .. } = &*self.program;
        let invocation = shortcut.as_ref().map_or(ordinary, |shortcut| &shortcut.invocation);
        let limits = Limits { cpu_seconds: limits.cpu_seconds * 0.3, ..*limits };
        let is_warm = shortcut.as_ref().is_some_and(|shortcut| shortcut.is_warm);
        Launch { skip_sleeps: true, is_warm, ..self.sandbox.prepare(invocation, limits) }
    }

    fn restore_files(&mut self) -> Result<()> {
        let folder = self.sandbox.folder().to_owned();
        if self.pristine.is_none() || tree::fingerprint(&folder).ok() != self.pristine {
            self.sandbox
                .furnish(|folder| tree::empty(folder).and_then(|()| tree::copy(&self.program.files, folder)))?;
            self.pristine = Some(tree::fingerprint(&folder)?);
        }
        Ok(())
    }

    /// The program must be waiting.
    pub fn type_line(&mut self, line: &str) -> Result<Step> {
        self.session.as_mut().context("no program is running")?.type_line(&self.sandbox, line)
    }

    /// The program must be waiting.
    pub fn end_input(&mut self) -> Result<Step> {
        self.session.as_mut().context("no program is running")?.end_input(&self.sandbox)
    }

    /// Types `lines` for as long as the program asks for them.
    pub fn play(&mut self, pace: Pace, lines: &[String], end_input: bool) -> Result<Transcript> {
        let mut transcript = Transcript::new(self.start(pace)?);
        for line in lines {
            if *transcript.stop() == Stop::Waiting {
                transcript.push(Some(line), self.type_line(line)?);
            }
        }
        // A terminal's end of input lasts for one read, and a file's for all of them.
        for _ in 0..if end_input { 10_000 } else { 0 } {
            if *transcript.stop() == Stop::Waiting {
                transcript.push(None, self.end_input()?);
            }
        }
        Ok(transcript)
    }
}

/// Runs a compiler or the like to its end, with no input.
pub fn run_tool(sandbox: &Sandbox, invocation: &Invocation) -> Result<Step> {
    let mut session = Session::launch(sandbox, &sandbox.prepare(invocation, Limits::BUILD))?;
    let step = session.begin(sandbox)?;
    session.stop(sandbox)?;
    Ok(step)
}
