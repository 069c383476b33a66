//! The scripts in `release/`. The image itself is built and run in `nodes/image.rs`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;
use tempfile::TempDir;

use crate::alerts::shipped;
use crate::harness::{Output, Run, tool};

#[track_caller]
fn script(name: &str, args: &[&str]) -> Output {
    tool("python").arg(shipped(&format!("release/{name}"))).args(args).run()
}

#[test]
#[cfg(target_os = "linux")]
fn the_image_takes_only_a_binary_that_can_run_alone() {
    let output = TempDir::new().unwrap();
    for (binary, cause) in [
        ("/bin/sh", "needs shared libraries"),
        (&shipped("LICENSE"), "is not a Linux program"),
        ("/absent", "No such file"),
    ] {
        let refusal = script("image.py", &["--binary", binary, "--output", output.path().to_str().unwrap()]).exits(1);
        assert!(refusal.stderr.contains(cause) && refusal.stderr.lines().count() == 1, "{refusal:?}");
    }
    assert_eq!(fs::read_dir(&output).unwrap().count(), 0);
}

#[test]
fn the_krew_manifest_names_each_archive_with_its_checksum() {
    let folder = TempDir::new().unwrap();
    let args =
        [folder.path().to_str().unwrap(), "--homepage=https://example.test", "--downloads=https://example.test/v1/"];
    assert!(script("krew.py", &args).exits(1).stderr.contains("has no archive"));

    for name in ["kubegap-darwin-arm64.tar.gz", "kubegap-image-arm64.tar", "kubegap-0.1.0.tgz"] {
        fs::write(folder.path().join(name), "abc").unwrap();
    }
    let manifest = script("krew.py", &args).exits(0).json();
    assert_eq!(manifest["spec"]["version"], concat!("v", env!("CARGO_PKG_VERSION")));
    let platform = json!({
        "selector": { "matchLabels": { "os": "darwin", "arch": "arm64" } },
        "uri": "https://example.test/v1/kubegap-darwin-arm64.tar.gz",
        "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "bin": "kubegap",
    });
    assert_eq!(manifest["spec"]["platforms"], json!([platform]));
}

#[test]
fn kubectl_runs_it_as_a_plugin() {
    let plugins = TempDir::new().unwrap();
    symlink(env!("CARGO_BIN_EXE_kubegap"), plugins.path().join("kubectl-gap")).unwrap();
    let report = tool("kubectl").env("PATH", plugins.path()).args(["gap", "check", "--demo"]).run().exits(1);
    assert!(report.stdout.contains("pdb-never-allows"), "{report:?}");
}
