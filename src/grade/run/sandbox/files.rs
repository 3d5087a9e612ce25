//! Which files confined code may touch, and the Landlock rules that say so.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

use super::protocol::Setup;

const LANDLOCK: ABI = ABI::V6;
pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];

/// Programs, libraries and what they need to start. Not all of `/usr`: images keep course files in `/usr/src`.
pub fn system_paths() -> &'static [PathBuf] {
    static PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let parts = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
        let mut paths: Vec<PathBuf> =
            ["/usr", "/usr/local", "/"].iter().flat_map(|top| parts.map(|part| Path::new(top).join(part))).collect();
        paths.extend(["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/nix/store"].map(PathBuf::from));
        let settings = ["alternatives", "ld.so.", "localtime", "terminfo", "java", "python3", "crypto-policies"];
        let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten();
        let wanted = |name: &str| settings.iter().any(|prefix| name.starts_with(prefix));
        paths.extend(in_etc.filter(|entry| wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path()));
        paths.retain(|path| path.exists());
        paths
    });
    &PATHS
}

pub fn is_system_file(path: &Path) -> bool {
    path.is_absolute()
        && path.canonicalize().is_ok_and(|real| system_paths().iter().any(|top| real.starts_with(top)))
        && system_paths().iter().any(|top| path.starts_with(top))
}

/// Landlock silently does less on old kernels, so these ask strictly.
pub fn landlock_is_enforced() -> bool {
    strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

pub fn landlock_holds_signals() -> bool {
    strict().scope(Scope::Signal).and_then(Ruleset::create).is_ok()
}

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub struct Rules(Vec<(PathFd, BitFlags<AccessFs>)>);

impl Rules {
    pub fn open(setup: &Setup) -> Rules {
        let readable = setup.readable.iter().map(PathBuf::as_path).chain([Path::new("/proc")]);
        let grants = readable
            .map(|path| (path, AccessFs::from_read(LANDLOCK)))
            .chain(DEVICES.map(|device| (Path::new(device), AccessFs::from_file(LANDLOCK))))
            .chain([(setup.writable.as_path(), AccessFs::from_all(LANDLOCK))]);
        Rules(grants.filter_map(|(path, access)| Some((PathFd::new(path).ok()?, access))).collect())
    }

    /// The terminal is granted by itself, for programs that open it again as `/dev/stdin`.
    pub fn with_terminal(&self, terminal: BorrowedFd) -> io::Result<RulesetCreated> {
        let build = || -> Result<RulesetCreated, RulesetError> {
            let ruleset = Ruleset::default().handle_access(AccessFs::from_all(LANDLOCK))?;
            let grants = self.0.iter().map(|(path, access)| (path.as_fd(), *access));
            let grants = grants.chain([(terminal, AccessFs::from_file(LANDLOCK))]);
            let rules = grants.map(|(path, access)| Ok(PathBeneath::new(path, access)));
            ruleset.scope(Scope::from_all(LANDLOCK))?.create()?.add_rules(rules)
        };
        build().map_err(io::Error::other)
    }
}
