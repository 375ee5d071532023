//! Tests of damaged, unsafe and oversized files, which must cost only their owner.

use super::*;

#[test]
fn a_bad_archive_costs_only_its_owner() {
    let good = pack(&[("hw/sum.py", PY), ("__MACOSX/hw/._sum.py", b""), ("hw/.DS_Store", b"")]);
    let deep = (0..unpacking::MAX_NESTING).fold(good.clone(), |zip, _| pack(&[("in.zip", &zip)]));
    let files: &Files = &[
        ("a.zip", &good),
        ("b.zip", &good[..good.len() / 2]),
        ("c.zip", &pack(&[("report.pdf", b"")])),
        ("d.zip", &pack(&[("../sum.py", PY)])),
        ("e.zip", &deep),
        ("f.rar", b""),
    ];
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.zip(&pack(files));
    assert_eq!(rows(&download)[0], "a: sum.py");
    let causes = ["damaged", "no source found", "points outside", "nested", "pack it as a zip"];
    for (student, cause) in causes.iter().enumerate() {
        assert_unreadable(&download, student + 1, cause);
    }
}

#[test]
fn a_bad_entry_in_the_download_costs_only_its_owner() {
    let files: &Files =
        &[("a/sum.py", PY), ("b/../../sum.py", PY), ("c/sum.py", b"intact"), ("../d.py", PY)];
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.zip(&overwrite(pack(files), b"intact", b"broken"));
    assert_eq!(rows(&download), ["a: sum.py", "b: unreadable", "c: unreadable"]);
    assert_unreadable(&download, 1, "points outside");
    assert_unreadable(&download, 2, "damaged");
    assert_eq!(download.unowned_files.len(), 1);
}

#[test]
fn two_spellings_of_one_name_cost_only_their_owner() {
    let files: &Files = &[("a/sum.py", PY), ("b/sum.py", PY), ("b\\sum.py", OTHER_PY)];
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.zip(&pack(files));
    assert_eq!(rows(&download), ["a: sum.py", "b: unreadable"]);
    assert_unreadable(&download, 1, "two files with one name");
}

#[test]
fn a_download_that_repeats_a_name_is_refused_rather_than_read_in_part() {
    let fixture = Fixture::new(&["sum"]);
    let files: &Files = &[("a/sum.py", PY), ("a/twn.py", OTHER_PY)];
    let path = fixture.home.path().join("class.zip");
    fs::write(&path, overwrite(pack(files), b"a/twn.py", b"a/sum.py")).unwrap();
    let error =
        listing::list_download(&path, &ProblemNames::new(&fixture.problems, &[])).err().unwrap();
    assert!(error.to_string().contains("two files with one name; unpack it"), "{error}");
}

#[test]
fn limits_hold_for_the_sum_of_a_students_archives() {
    let names: Vec<_> =
        (0..unpacking::MAX_FILES_PER_STUDENT).map(|n| format!("b/{n}.txt")).collect();
    let mut many: Vec<_> = names.iter().map(|name| (&**name, PY)).collect();
    let inner = pack(&many);
    many.extend([("a/sum.py", PY), ("b/sum.py", PY), ("c/sum.zip", &inner)]);
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.zip(&pack(&many));
    assert_eq!(rows(&download)[0], "a: sum.py");
    assert_unreadable(&download, 1, "more than 5000 files");
    assert_unreadable(&download, 2, "more than 5000 files");
}

#[test]
fn an_archive_is_refused_by_its_declared_size() {
    let zip = pack(&[("sum.py", &[b'#'; 0x1234])]);
    let huge =
        overwrite(zip, &[0x34, 0x12, 0, 0, 0x34, 0x12, 0, 0], &[0x34, 0x12, 0, 0, 0, 0, 0, 0x20]);
    assert_unreadable(&Fixture::new(&["sum"]).folder(&[("a/sum.zip", &huge)]), 0, "256 MiB");
}

#[test]
fn a_link_to_the_download_itself_is_no_student() {
    let fixture = Fixture::new(&["sum"]);
    fixture.folder(&[("a/sum.py", PY), ("b/sum.py", PY)]);
    for (target, name) in [(".", "self"), ("..", "up"), ("a", "latest")] {
        symlink(target, fixture.home.path().join("class").join(name)).unwrap();
    }
    assert_eq!(rows(&fixture.read("class")), ["a: sum.py", "b: sum.py"]);
}

#[test]
fn folders_that_are_nested_too_deeply_cost_only_their_owner() {
    let deep = format!("b/{}sum.py", "x/".repeat(500));
    let download = Fixture::new(&["sum"]).expect(
        &[("a/sum.py", PY), ("c/sum.py", PY), (&deep, PY)],
        &["a: sum.py", "b: unreadable", "c: sum.py"],
    );
    assert_unreadable(&download, 1, "nested more than 40 deep");
}

#[test]
fn a_link_is_followed_only_inside_the_students_folder() {
    let fixture = Fixture::new(&["sum"]);
    fixture.folder(&[("a/mine", PY), ("b/README.md", b"")]);
    symlink("mine", fixture.home.path().join("class/a/sum.py")).unwrap();
    symlink("../a/mine", fixture.home.path().join("class/b/sum.py")).unwrap();
    let download = fixture.read("class");
    assert_eq!(rows(&download)[0], "a: sum.py");
    assert_unreadable(&download, 1, "leaves the student's folder");
}
