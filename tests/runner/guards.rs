//! Every guard on every kind of machine. The probe aims only at what the test itself has set up.

use std::io::Write;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::common::has;
use crate::machine::{Account, Machine, stdout_of};
use crate::play::{assert_ends, c_main};

macro_rules! on_every_machine {
    ($($guard:ident),* $(,)?) => {
        on_every_machine!(as_root: Root, [], $($guard)*);
        on_every_machine!(as_root_without_namespaces: Root, [libc::SYS_unshare], $($guard)*);
        on_every_machine!(as_root_in_docker: RootInDocker, [], $($guard)*);
        on_every_machine!(as_a_user: Ordinary, [], $($guard)*);
        on_every_machine!(as_a_user_without_namespaces: Ordinary, [libc::SYS_unshare], $($guard)*);
        on_every_machine!(as_a_user_without_landlock: Ordinary, [libc::SYS_landlock_create_ruleset], $($guard)*);
    };
    ($name:ident: $account:ident, $missing_calls:expr, $($guard:ident)*) => {
        mod $name {
            $(#[test]
            fn $guard() {
                if let Some(machine) = super::machine_with_probe(super::Account::$account, &$missing_calls) {
                    super::$guard(&machine);
                }
            })*
        }
    };
}

on_every_machine!(
    other_files_are_out_of_reach,
    the_build_is_confined_too,
    no_file_is_carried_over,
    listeners_are_out_of_reach,
    the_grader_is_out_of_reach,
    a_swarm_of_processes_is_stopped,
    nothing_is_left_behind,
    nothing_is_left_after_ctrl_c,
    nothing_is_left_after_sigkill,
);

fn machine_with_probe(account: Account, missing_calls: &[libc::c_long]) -> Option<Machine> {
    let machine = Machine::new(account, missing_calls).filter(|_| has(&["gcc"]))?;
    machine.write("probe.c", include_str!("probe.c"));
    run_gcc(&machine, &["-w", "probe.c", "-o", "probe"]);
    Some(machine)
}

fn run_gcc(machine: &Machine, arguments: &[&str]) -> String {
    let mut compiler = machine.command("gcc");
    compiler.args(arguments);
    stdout_of(compiler, "")
}

fn unconfined(machine: &Machine, requests: &str) -> String {
    stdout_of(machine.command(machine.home().join("probe")), requests)
}

/// The transcript of a probe that gives the same answer to every request.
fn answered(requests: &str, answer: &str) -> String {
    requests.lines().map(|request| format!("{request}\n{answer}\n")).collect::<String>() + "[waiting for input]\n"
}

#[track_caller]
fn assert_only_the_sandbox_refuses(machine: &Machine, requests: &str) {
    assert_eq!(machine.transcript("probe", requests), answered(requests, "refused"));
    assert_eq!(unconfined(machine, requests), "allowed\n".repeat(requests.lines().count()));
}

fn other_files_are_out_of_reach(machine: &Machine) {
    let file = machine.write("course/tie.snap", "the answer");
    let (file, folder) = (file.display(), file.parent().unwrap().display());
    let requests = ["read", "write", "truncate", "chmod", "remove"].map(|action| format!("{action} {file}\n")).concat();
    assert_only_the_sandbox_refuses(machine, &format!("list {folder}\nwrite {folder}/new\n{requests}"));
}

fn the_build_is_confined_too(machine: &Machine) {
    let solution = machine.write("course/solution.h", "int the_answer; int main(void) {}");
    machine.write("copier.c", &format!("#include {solution:?}"));
    assert_ends(&machine.transcript("copier.c", ""), "[build failed]");
    assert!(run_gcc(machine, &["-E", "copier.c"]).contains("the_answer"));
    if has(&["make"]) {
        machine.write("maker/game.c", "int main(void) { return STATUS; }");
        machine.write("maker/Makefile", &format!("game:\n\t-echo > {solution:?}\n\tgcc -DSTATUS=7 game.c\n"));
        assert_eq!(machine.transcript("maker", ""), "[exit 7]\n");
        assert!(fs::read_to_string(solution).unwrap().contains("the_answer"));
    }
}

fn no_file_is_carried_over(machine: &Machine) {
    let (saving, loading) = ("write saved\nread saved\n", "read saved\n");
    assert_eq!(machine.transcript("probe", saving), answered(saving, "allowed"));
    assert_eq!(machine.transcript("probe", loading), answered(loading, "refused"));
    assert_eq!(unconfined(machine, saving) + &unconfined(machine, loading), "allowed\n".repeat(3));
    assert_only_the_sandbox_refuses(machine, &format!("write {}/saved\n", machine.scratch().display()));
}

fn listeners_are_out_of_reach(machine: &Machine) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, path) = (tcp.local_addr().unwrap().port(), machine.home().join("socket"));
    let name = path.to_str().unwrap();
    let _named = UnixListener::bind(&path).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o777)).unwrap();
    let _abstract = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
    assert_only_the_sandbox_refuses(machine, &format!("tcp {port}\nunix {name}\nunix @{name}\n"));
}

/// A grader in a process group of its own, as at a terminal, which waits for its move file.
fn start_grader(machine: &Machine) -> Child {
    let mut grader = machine.grader(&["transcript", "--wall-seconds", "60", "probe"]);
    grader.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0).spawn().unwrap()
}

fn give_moves(grader: &mut Child, moves: &str) {
    grader.stdin.take().unwrap().write_all(moves.as_bytes()).unwrap();
}

fn the_grader_is_out_of_reach(machine: &Machine) {
    let mut grader = start_grader(machine);
    wait_until("the grader has started", || !scratch_is_empty(machine));
    let requests = format!("getenv GRADER_SECRET\nsignal {0}\nread /proc/{0}/environ\n", grader.id());
    let without_sandbox = unconfined(machine, &requests);
    give_moves(&mut grader, &requests);
    assert_eq!(String::from_utf8(grader.wait_with_output().unwrap().stdout).unwrap(), answered(&requests, "refused"));
    assert_eq!(without_sandbox, "allowed\n".repeat(3));
}

fn a_swarm_of_processes_is_stopped(machine: &Machine) {
    machine.write("swarm.c", &c_main("for (int i = 0; i < 8; i++) fork(); sleep(5);"));
    let transcript = stdout_of(machine.grader(&["transcript", "--processes", "10", "swarm.c"]), "");
    assert_eq!(transcript, "[memory limit: too many processes]\n");
}

/// A process name that no other test uses.
fn unique_name(machine: &Machine) -> String {
    format!("ttt{}", machine.home().file_name().unwrap().display())
}

fn living_process(name: &str) -> Option<Pid> {
    fs::read_dir("/proc").unwrap().flatten().find_map(|entry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (id, state) = stat.split_once(&format!(" ({name}) "))?;
        Pid::from_raw(id.parse().ok()?).filter(|_| !state.starts_with('Z'))
    })
}

fn scratch_is_empty(machine: &Machine) -> bool {
    fs::read_dir(machine.scratch()).unwrap().next().is_none()
}

/// Gives up well before a detached probe would end by itself.
#[track_caller]
fn wait_until(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}

fn nothing_is_left_behind(machine: &Machine) {
    let name = unique_name(machine);
    let requests = format!("write file\nlock folder\ndetach {name}\n");
    assert_eq!(machine.transcript("probe", &requests), answered(&requests, "allowed"));
    assert_eq!((living_process(&name), scratch_is_empty(machine)), (None, true));
    let after_its_own_end = stdout_of(machine.grader(&["transcript", "--eof", "probe"]), &requests);
    assert_ends(&after_its_own_end, "[exit 0]");
    assert_eq!((living_process(&name), scratch_is_empty(machine)), (None, true));

    unconfined(machine, &format!("detach {name}\n"));
    kill_process(living_process(&name).expect("unconfined, it outlives the probe"), Signal::KILL).unwrap();
}

fn interrupt_a_game(machine: &Machine, signal: Signal) {
    let (mut grader, name) = (start_grader(machine), unique_name(machine));
    give_moves(&mut grader, &format!("write file\ndetach {name}\nsleep now\n"));
    wait_until("the probe has detached", || living_process(&name).is_some());
    assert!(!scratch_is_empty(machine));
    kill_process_group(Pid::from_child(&grader), signal).unwrap();
    assert_eq!(grader.wait().unwrap().signal(), Some(signal.as_raw()));
}

fn nothing_is_left_after_ctrl_c(machine: &Machine) {
    interrupt_a_game(machine, Signal::INT);
    assert_eq!((living_process(&unique_name(machine)), scratch_is_empty(machine)), (None, true));
}

fn nothing_is_left_after_sigkill(machine: &Machine) {
    interrupt_a_game(machine, Signal::KILL);
    wait_until("the scratch folder is gone", || scratch_is_empty(machine));
    assert_eq!(living_process(&unique_name(machine)), None);
}
