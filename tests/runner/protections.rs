//! The grader says which protections it has, and toolchains work under each set of them.

use assert_cmd::assert::OutputAssertExt;
use predicates::str::{contains, is_match};

use crate::common::{folder_with, grader, has};
use crate::machine::{Account, Machine, stdout_of};
use crate::play::{GREETING, grader_with_users_tools, greeter};

#[test]
fn doctor_lists_compilers_found_and_missing() {
    if has(&["gcc"]) {
        grader().arg("doctor").assert().success().stdout(is_match(r"(?m)^  C +/\S*gcc \(").unwrap());
    }
    let run = grader().arg("doctor").env("PATH", folder_with(&[]).path()).assert();
    run.success().stdout(is_match(r"Java +missing: .*sudo apt install").unwrap());
}

#[test]
fn a_whole_sandbox_is_accepted_in_silence() {
    let Some(machine) = Machine::new(Account::Root, &[]) else { return };
    machine.grader(&["transcript", "--require-sandbox", "--", "true"]).assert().stderr("").stdout("[exit 0]\n");
    assert!(!stdout_of(machine.grader(&["doctor"]), "").contains("unavailable"));
}

fn assert_reported_missing(call: libc::c_long, layer: &str) {
    let machine = Machine::new(Account::Ordinary, &[call]).unwrap();
    machine.grader(&["doctor"]).assert().success().stdout(is_match(format!("{layer} +unavailable")).unwrap());
    machine.grader(&["transcript", "--", "true"]).assert().success().stdout("[exit 0]\n").stderr(contains(layer));
    let strict = machine.grader(&["transcript", "--require-sandbox", "--", "true"]).assert();
    strict.code(2).stdout("").stderr(contains(layer));
}

#[test]
fn missing_namespaces_are_reported() {
    assert_reported_missing(libc::SYS_unshare, "namespaces");
}

#[test]
fn missing_landlock_is_reported() {
    assert_reported_missing(libc::SYS_landlock_create_ruleset, "Landlock");
}

#[test]
fn missing_seccomp_is_reported() {
    assert_reported_missing(libc::SYS_seccomp, "seccomp");
}

#[test]
fn nothing_is_run_unasked_where_nothing_guards_files() {
    let machine = Machine::new(Account::Ordinary, &[libc::SYS_unshare, libc::SYS_landlock_create_ruleset]).unwrap();
    machine.grader(&["doctor"]).assert().success().stdout(contains("--allow-unguarded"));
    machine.grader(&["transcript", "--", "true"]).assert().code(2).stdout("").stderr(contains("--allow-unguarded"));
    let allowed = machine.grader(&["transcript", "--allow-unguarded", "--", "true"]).assert();
    allowed.success().stdout("[exit 0]\n").stderr(contains("not guarded: files, signals"));
}

#[test]
fn root_is_dropped() {
    let Some(machine) = Machine::new(Account::Root, &[]) else { return };
    let transcript = stdout_of(machine.grader(&["transcript", "--", "id", "-u"]), "");
    assert!(transcript.lines().next().unwrap().parse::<u32>().unwrap() > 0);
}

#[test]
fn toolchains_work_in_docker_wherever_they_live() {
    let Some(machine) = Machine::new(Account::RootInDocker, &[]) else { return };
    machine.grader(&["doctor"]).assert().stdout(is_match("namespaces +unavailable").unwrap());
    for (tool, name, source) in
        [("rustc", "game.rs", greeter::RUST), ("node", "game.js", greeter::NODE), ("javac", "Main.java", greeter::JAVA)]
    {
        if has(&[tool]) {
            machine.write(name, source);
            assert_eq!(machine.transcript(name, "Ann\n"), GREETING, "{name}");
        }
    }
}

/// One run for both, as a Python outside the system's folders is copied for each.
#[test]
fn python_works_in_docker_and_a_traceback_through_its_library_reads_the_same() {
    let Some(machine) = Machine::new(Account::RootInDocker, &[]).filter(|_| has(&["python3"])) else { return };
    let game = machine.write("game.py", &format!("{}import random\nrandom.choice([])", greeter::PYTHON));
    let with_namespaces = grader_with_users_tools().arg("transcript").arg(game).write_stdin("Ann\n").unwrap().stdout;
    let in_docker = machine.transcript("game.py", "Ann\n");
    assert!(in_docker.starts_with("Name? Ann\nHi Ann\nTraceback"), "{in_docker}");
    assert_eq!(in_docker, String::from_utf8(with_namespaces).unwrap());
}

#[test]
fn runtimes_start_for_a_user_without_namespaces() {
    let machine = Machine::new(Account::Ordinary, &[libc::SYS_unshare]).unwrap();
    for (tool, name, source) in [("node", "game.js", greeter::NODE), ("javac", "Main.java", greeter::JAVA)] {
        if has(&[tool]) {
            machine.write(name, source);
            assert_eq!(machine.transcript(name, "Ann\n"), GREETING, "{name}");
        }
    }
}
