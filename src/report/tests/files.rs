//! How report files are checked and replaced.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::fixture;
use crate::cache::Cache;
use crate::model::Report;
use crate::report::{ReportError, ReportFile};

#[test]
fn opening_makes_folders_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    ReportFile::prepare(&folder.path().join("a/b/Marks.CSV")).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("a/b")).unwrap().count(), 0);
}

#[test]
fn an_earlier_report_lasts_until_it_is_replaced_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.md");
    fs::write(&path, "earlier").unwrap();
    let file = ReportFile::prepare(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    file.write(&fixture::class(), &Cache::temporary().unwrap()).unwrap();
    file.write(&Report::default(), &Cache::temporary().unwrap()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "# Tribunal report\n\nnothing judged\n");
}

#[test]
fn a_private_report_behind_a_link_stays_private_and_linked() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    let link = folder.path().join("link.json");
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    ReportFile::prepare(&link)
        .unwrap()
        .write(&Report::default(), &Cache::temporary().unwrap())
        .unwrap();
    assert!(fs::read_to_string(&real).unwrap().contains("\"schema\": 1"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_path_that_cannot_take_a_report_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str| ReportFile::prepare(&folder.path().join(name));
    fs::create_dir(folder.path().join("folder.json")).unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    assert!(matches!(open("report.txt"), Err(ReportError::UnknownFormat { .. })));
    for name in ["folder.json", "file/report.json", "new.json/"] {
        assert!(matches!(open(name), Err(ReportError::Unwritable { .. })), "{name}");
    }
}
