//! Starts a built program again and again in one sandbox, each time as if it were the first.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use super::sandbox::{Launch, Sandbox};
use super::session::Session;
use super::streams::Streams;
use super::{CrashReader, scratch, setup, tree};
use crate::model::{Limits, Pace, Program, Setup, Step};

/// Of the time limit. A quick run that needs more is run again at a fresh pace.
const QUICK_TIME_SHARE: f64 = 0.3;

/// A command, to be run in the sandbox's folder or a subfolder of it.
#[derive(Debug, Clone, Default)]
pub struct Invocation {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub subfolder: PathBuf,
    /// That in which it reads and writes, if not UTF-8.
    pub code_page: Option<&'static Encoding>,
}

struct Artifact {
    /// The built files, which no sandbox can see.
    files: PathBuf,
    readable: Vec<PathBuf>,
    ordinary: Invocation,
    /// A runtime that plays one game after another. Its results must be checked against the ordinary way.
    warm: Option<Invocation>,
    limits: Limits,
    read_crash: CrashReader,
}

impl Drop for Artifact {
    fn drop(&mut self) {
        let _ = tree::remove(&self.files);
    }
}

pub struct Runner {
    program: Arc<Artifact>,
    session: Option<Session>,
    sandbox: Sandbox,
    setup: Setup,
    pristine: Option<u64>,
}

impl Runner {
    /// Takes over the sandbox in which the program was built.
    pub fn new(
        sandbox: Sandbox,
        ordinary: Invocation,
        warm: Option<Invocation>,
        limits: Limits,
        read_crash: CrashReader,
    ) -> Result<Runner> {
        let files = scratch::new_folder("built", 0o700)?;
        tree::copy(sandbox.folder(), &files).context("cannot keep a copy of the built program")?;
        let program =
            Arc::new(Artifact { files, readable: sandbox.readable().to_vec(), ordinary, warm, limits, read_crash });
        Ok(Runner { program, session: None, sandbox, setup: Setup::default(), pristine: None })
    }

    /// Another runner of the same program, in a sandbox of its own.
    pub fn twin(&self) -> Result<Runner> {
        let sandbox = Sandbox::new(self.program.readable.clone())?;
        Ok(Runner {
            program: Arc::clone(&self.program),
            session: None,
            sandbox,
            setup: self.setup.clone(),
            pristine: None,
        })
    }

    fn quick_launch(&self) -> Launch {
        let Artifact { ordinary, warm, limits, .. } = &*self.program;
        let invocation = warm.as_ref().unwrap_or(ordinary);
        let limits = Limits { cpu_seconds: limits.cpu_seconds * QUICK_TIME_SHARE, ..*limits };
        Launch { skip_sleeps: true, is_warm: warm.is_some(), ..self.sandbox.prepare(invocation, limits) }
    }

    fn restore_files(&mut self) -> Result<()> {
        let folder = self.sandbox.folder().to_owned();
        if self.pristine.is_none() || tree::fingerprint(&folder).ok() != self.pristine {
            self.sandbox.edit_files(|folder| {
                tree::empty(folder)?;
                tree::copy(&self.program.files, folder)?;
                setup::place_files(folder, &self.program.ordinary.subfolder, &self.setup)
            })?;
            self.pristine = Some(tree::fingerprint(&folder)?);
        }
        Ok(())
    }

    fn with_outputs(&self, step: Step) -> Step {
        let Artifact { ordinary, limits, .. } = &*self.program;
        setup::add_outputs(step, self.sandbox.folder(), ordinary, &self.setup, *limits)
    }
}

impl Program for Runner {
    fn set_up(&mut self, setup: &Setup) -> Result<()> {
        if *setup != self.setup {
            (self.setup, self.pristine) = (setup.clone(), None);
        }
        Ok(())
    }

    fn start(&mut self, pace: Pace) -> Result<Step> {
        // A warm runtime takes no arguments or piped input, and leaves unflushed the files that a program did not close.
        let Setup { args, outputs, piped, .. } = &self.setup;
        let pace = if args.is_empty() && outputs.is_empty() && piped.is_none() { pace } else { Pace::Fresh };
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
            Pace::Fresh => {
                self.sandbox.prepare(&setup::command(&self.program.ordinary, &self.setup), self.program.limits)
            }
            Pace::Quick => self.quick_launch(),
        };
        let Artifact { ordinary, read_crash, .. } = &*self.program;
        let streams = Streams::open(&self.setup).context("cannot hold a program's input or output in memory")?;
        let session =
            self.session.insert(Session::launch(&self.sandbox, &launch, streams, ordinary.code_page, *read_crash)?);
        session.begin(&self.sandbox).map(|step| self.with_outputs(step))
    }

    fn type_line(&mut self, line: &str) -> Result<Step> {
        let session = self.session.as_mut().context("no program is running")?;
        session.type_line(&self.sandbox, line).map(|step| self.with_outputs(step))
    }

    fn end_input(&mut self) -> Result<Step> {
        let session = self.session.as_mut().context("no program is running")?;
        session.end_input(&self.sandbox).map(|step| self.with_outputs(step))
    }
}

/// Runs a compiler or the like to its end, with no input.
pub fn run_tool(sandbox: &Sandbox, invocation: &Invocation, read_crash: CrashReader) -> Result<Step> {
    let mut session =
        Session::launch(sandbox, &sandbox.prepare(invocation, Limits::BUILD), Streams::default(), None, read_crash)?;
    let step = session.begin(sandbox)?;
    session.stop(sandbox)?;
    Ok(step)
}
