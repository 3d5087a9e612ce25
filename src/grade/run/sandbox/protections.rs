use serde::{Deserialize, Serialize};

/// The layers of the sandbox that are in force.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Protections {
    pub namespaces: bool,
    pub landlock: bool,
    pub landlock_signals: bool,
    pub seccomp: bool,
    pub own_user: bool,
}

impl Protections {
    pub fn means(&self) -> [(&'static str, bool); 4] {
        [
            ("namespaces", self.namespaces),
            ("Landlock", self.landlock),
            ("seccomp", self.seccomp),
            ("separate user (as root)", self.own_user),
        ]
    }

    pub fn guards_files(&self) -> bool {
        self.namespaces || self.landlock
    }

    /// Each promise of the sandbox, and whether some layer keeps it.
    pub fn guards(&self) -> [(&'static str, bool); 5] {
        let is_root = rustix::process::geteuid().is_root();
        [
            ("files", self.guards_files()),
            ("network", self.namespaces || self.seccomp),
            ("signals", self.namespaces || self.landlock_signals || self.own_user),
            ("detached processes", self.namespaces || self.seccomp),
            ("no root rights", self.own_user || !is_root),
        ]
    }

    pub fn missing_guards(&self) -> Vec<&'static str> {
        self.guards().into_iter().filter(|(_, kept)| !kept).map(|(name, _)| name).collect()
    }

    /// The layers that this machine refused.
    pub fn missing_means(&self) -> Vec<&'static str> {
        self.means()[..3].iter().filter(|(_, in_force)| !in_force).map(|(name, _)| *name).collect()
    }
}
