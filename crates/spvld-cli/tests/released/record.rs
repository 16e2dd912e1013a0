//! The folder that describes a release.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::RELEASES;

pub struct Record {
    pub version: &'static str,
    pub checksum: &'static str,
}

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/releases")
}

impl Record {
    pub fn folder(&self) -> PathBuf {
        releases().join(self.version)
    }

    /// The value on each line of one of its files.
    pub fn rows<Row: DeserializeOwned>(&self, file: &str) -> Vec<Row> {
        let text = fs::read_to_string(self.folder().join(file)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The paths of all the files below `folder`, relative to it and sorted.
pub fn files_in(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| path.strip_prefix(folder).unwrap().display().to_string();
    let mut paths: Vec<_> = files.map(|file| relative(file.path()).replace('\\', "/")).collect();
    paths.sort();
    paths
}

#[test]
fn no_record_has_changed() {
    for record in RELEASES {
        let (folder, version) = (record.folder(), record.version);
        let line = |file| format!("{}  {file}\n", sha256(fs::read(folder.join(&file)).unwrap()));
        let listing: String = files_in(&folder).into_iter().map(line).collect();
        assert!(sha256(listing) == record.checksum, "restore tests/releases/{version} from Git");
    }
}

#[test]
fn each_record_is_checked() {
    let files = files_in(&releases());
    for version in files.iter().filter_map(|file| file.strip_suffix("/api.rs")) {
        let is_listed = RELEASES.iter().any(|record| record.version == version);
        assert!(is_listed, "`releases!` lacks {version}");
    }
    assert_eq!(RELEASES[0].version, "0.1.0", "the first release stays");
}
