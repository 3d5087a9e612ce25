use std::fs::{self, File, Permissions};
use std::io::Cursor;
use std::os::unix::fs::{PermissionsExt, symlink};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Entries, folder, summary, zip};
use crate::intake::{limits, single};

fn unzipped(bytes: &[u8]) -> String {
    summary(single(&folder(&[("hw.zip", bytes)]).path().join("hw.zip")))
}

#[track_caller]
fn check(entries: Entries, expected: &str) {
    assert_eq!(summary(single(folder(entries).path())), expected);
    assert_eq!(unzipped(&zip(entries)), expected);
}

/// Overwrites bytes in the central directory's first record.
fn patched(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let start = zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + offset;
    zip[start..start + bytes.len()].copy_from_slice(bytes);
    zip
}

#[test]
fn junk_and_build_output_are_ignored() {
    let junk =
        ["__MACOSX/a", "hw/.git/HEAD", "hw/.idea/a", "hw/env/pyvenv.cfg", "hw/target/a", "hw/main.o", "hw/a.exe"];
    let mut entries = junk.map(|path| (path, &b"x"[..])).to_vec();
    entries.extend_from_slice(&[("hw/Cargo.toml", b"c"), ("hw/src/bin/main.rs", b"m"), ("hw/a.out", b"\x7fELF")]);
    check(&entries, "Cargo.toml=c src/bin/main.rs=m");
    check(&[("Main.java", b"m"), ("Main$1.class", b"x"), ("Given.class", b"g")], "Given.class=g Main.java=m");
    check(&[("game", b"\x7fELF")], "game=\\x7fELF");
}

#[test]
fn a_python_package_keeps_its_folder() {
    check(&[("hw/game/__main__.py", b"m")], "game/__main__.py=m");
    check(&[("hw/game/a.py", b"import game.b"), ("hw/game/b.py", b"b")], "game/a.py=import game.b game/b.py=b");
    check(&[("a.py", b"from . import b"), ("b.py", b"b")], "package/a.py=from . import b package/b.py=b");
    check(&[("game/a.py", b"from game import a"), ("game/game.py", b"b")], "a.py=from game import a game.py=b");
    let root = folder(&[("game/a.py", b"import game.b"), ("game/b.py", b"b")]);
    assert_eq!(summary(single(&root.path().join("game"))), "game/a.py=import game.b game/b.py=b");
}

#[test]
fn inner_zips_are_opened_without_replacing_files() {
    let inner = zip(&[("hw/main.c", b"zipped")]);
    check(&[("code.zip", &inner), ("report.pdf", b"r")], "main.c=zipped report.pdf=r");
    check(&[("old.zip", &inner), ("main.c", b"loose")], "main.c=loose old.zip/main.c=zipped");
}

#[test]
fn zip_names_are_recovered() {
    assert_eq!(unzipped(&zip(&[("hw\\cafe\u{301}.c", b"a"), ("hw\\lib\\b.c", b"b")])), "café.c=a lib/b.c=b");
    assert_eq!(unzipped(&patched(zip(&[("cafe.c", b"a")]), 46, b"caf\x82")), "café.c=a");
    assert_eq!(unzipped(&patched(zip(&[("cafee.c", b"a")]), 46, "café".as_bytes())), "café.c=a");
}

#[test]
fn the_report_is_noticed() {
    let report = |paths: &[&str]| {
        let entries: Vec<_> = paths.iter().chain(&["main.c"]).map(|path| (*path, &b"x"[..])).collect();
        single(folder(&entries).path()).unwrap().report
    };
    assert_eq!(report(&["README.md", "design.docx"]).unwrap(), "design.docx");
    assert_eq!(report(&["handout.pdf", "docs/Report.txt"]).unwrap(), "docs/Report.txt");
    let others =
        ["CMakeLists.txt", "requirements.txt", "node_modules/a/README.md", "a_attempt_2026-01-01-09-00-00.txt"];
    assert_eq!(report(&others), None);
}

#[test]
fn empty_corrupt_and_unsupported_submissions_are_refused() {
    check(&[], "The submission is empty");
    check(&[("main.c", b""), (".DS_Store", b"x")], "The submission is empty");
    check(&[("hw.7z", b"x"), ("report.pdf", b"r")], "`hw.7z` is a kind of archive that cannot be opened");
    assert_eq!(unzipped(b"Rar!\x1a\x07"), "`hw.zip` is a kind of archive that cannot be opened");
    let good = || zip(&[("a.c", b"a")]);
    assert_eq!(unzipped(&good()[..40]), "`hw.zip` is corrupt or cut short");
    assert_eq!(unzipped(&patched(good(), 16, b"\0\0\0\0")), "`a.c` is corrupt or cut short");
    assert_eq!(unzipped(&patched(good(), 8, b"\x01")), "`a.c` is protected by a password");
    let mut lzma = patched(good(), 10, b"\x0e");
    lzma[8] = 0x0e;
    assert_eq!(unzipped(&lzma), "`a.c` is packed in a way that cannot be read");
    assert_eq!(summary(single(&folder(&[]).path().join("absent"))), "unreadable");
}

#[test]
fn unsafe_paths_are_refused() {
    for path in ["../a.c", "/a.c", "hw/../../a.c", "..\\a.c", "C:\\a.c"] {
        assert_eq!(unzipped(&zip(&[(path, b"x"), ("main.c", b"m")])), "A path in the zip leads outside the submission");
    }
    assert!(unzipped(&zip(&[("a", b"x"), ("a/b.c", b"y")])).contains("clashes"));
    assert!(unzipped(&zip(&[("a/b.c", b"x"), ("a\\b.c", b"y")])).contains("clashes"));
}

#[test]
fn links_are_refused_except_among_packages_or_when_chosen() {
    let root = folder(&[("main.js", b"m"), ("node_modules/.bin/", b""), ("node_modules/a/a.zip", b"z")]);
    symlink("../a", root.path().join("node_modules/.bin/a")).unwrap();
    assert_eq!(summary(single(root.path())), "main.js=m node_modules/a/a.zip=z");
    symlink("main.js", root.path().join("link.js")).unwrap();
    assert_eq!(summary(single(root.path())), "`link.js` is a link or a special file");
    assert_eq!(summary(single(&root.path().join("link.js"))), "link.js=m");

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_symlink("link.js", "main.js", SimpleFileOptions::default()).unwrap();
    assert_eq!(unzipped(writer.finish().unwrap().get_ref()), "`link.js` is a link or a special file");
}

#[test]
fn count_and_nesting_are_limited() {
    let paths: Vec<String> = (0..=limits::FILES).map(|number| format!("{number}.c")).collect();
    let entries: Vec<_> = paths.iter().map(|path| (path.as_str(), &b"x"[..])).collect();
    assert_eq!(unzipped(&zip(&entries)), "The submission is over the limit of 10000 files");
    let paths: Vec<String> = (0..4000).map(|number| format!("{number}/{}a.c", "a/".repeat(30))).collect();
    let entries: Vec<_> = paths.iter().map(|path| (path.as_str(), &b"x"[..])).collect();
    assert_eq!(unzipped(&zip(&entries)), "The submission is over the limit of 100000 files and folders");
    let nested = |depth| (1..depth).fold(zip(&[("a.c", b"a")]), |inner, _| zip(&[("inner.zip", &inner)]));
    assert_eq!(unzipped(&nested(3)), "a.c=a");
    assert_eq!(unzipped(&nested(4)), "Zips are nested past the limit of 3 deep");
    for path in ["a/".repeat(5000) + "a.c", "a".repeat(300)] {
        assert!(unzipped(&zip(&[(&path, b"x")])).starts_with("A path is over the limit"));
    }
}

#[test]
fn size_is_limited_whatever_the_zip_declares() {
    let bomb = zip(&[("a.c", &vec![0; limits::FILE_BYTES as usize + 1])]);
    assert_eq!(unzipped(&bomb), "The submission is over the limit of 64 MiB");
    let understated = unzipped(&patched(bomb, 24, &1_u32.to_le_bytes()));
    assert!(understated.ends_with("64 MiB") || understated.ends_with("corrupt or cut short"));
}

#[test]
fn a_lone_executable_may_be_larger() {
    let root = folder(&[]);
    let path = root.path().join("game");
    File::create(&path).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    assert!(single(&path).is_err());
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    assert!(single(&path).unwrap().files[0].executable);
}

#[test]
fn the_digest_covers_paths_modes_and_contents() {
    let load = |path, bytes| single(folder(&[(path, bytes)]).path()).unwrap();
    let mut executable = load("a.c", b"x");
    executable.files[0].executable = true;
    assert_eq!(load("a.c", b"x").digest(), load("hw/a.c", b"x").digest());
    for other in [load("b.c", b"x"), load("a.c", b"y"), executable] {
        assert_ne!(load("a.c", b"x").digest(), other.digest());
    }
}
