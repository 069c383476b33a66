//! Files through the whole command. The unit tests of `source::files` have each form and each cause one by one.

use std::fs;

use itertools::Itertools;
use serde_json::json;
use tempfile::TempDir;

use super::{FAULTS_OF_WEB, faulty_manifests, found, piped};
use crate::harness::{Run, kubegap, yaml};

/// The text as it is, as Notepad saves it, and as PowerShell's `>` does.
fn as_saved(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.into(), windows.clone().into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

#[test]
fn manifests_give_the_same_findings_however_they_were_saved() {
    let manifests = faulty_manifests("web");
    let list = json!({ "apiVersion": "v1", "items": yaml(&manifests), "kind": "List" });
    let older = manifests.replace("policy/v1", "policy/v1beta1");
    let texts = [
        format!("# café\n---\n{}---\n", older.replace("autoscaling/v2", "autoscaling/v1")),
        older.replace("autoscaling/v2", "autoscaling/v2beta2").replace("app: web", "app: no"),
        serde_saphyr::to_string(&list).unwrap(),
        format!("{list:#}"),
        yaml(&manifests).iter().join(""),
    ];
    for file in texts.iter().flat_map(|text| as_saved(text)) {
        let output = piped(&file, &["-o", "json"]).exits(1);
        assert_eq!(found(&output.json()), FAULTS_OF_WEB, "{}", String::from_utf8_lossy(&file));
        assert_eq!(output.stderr, "");
    }
}

#[test]
fn a_configuration_is_the_same_however_it_was_saved() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("kubegap.yaml");
    let texts = [
        "# café\n---\nmutes:\n  - {check: pdb-never-allows, name: no, reason: &why known}\n  - {name: 12e4567, \
         reason: *why}\n",
        r#"{"mutes": [{"reason": "known", "name": "no", "check": "pdb-never-allows"}]}"#,
    ];
    for file in texts.into_iter().flat_map(as_saved) {
        fs::write(&path, &file).unwrap();
        let report = piped(faulty_manifests("no"), &["--config", path.to_str().unwrap(), "-o", "json"]).exits(1).json();
        assert_eq!(found(&report), ["hpa-replicas-pinned manifest Deployment default/no"]);
    }
}

#[test]
fn files_and_stdin_are_joined_and_one_bad_file_stops_the_verdict() {
    let folder = TempDir::new().unwrap();
    let manifests = faulty_manifests("web");
    let (workload, rest) = manifests.split_once("---\n").unwrap();
    fs::write(folder.path().join("web.yaml"), workload).unwrap();
    fs::write(folder.path().join("cut.json"), "{\"apiVersion\": \"v1\",\n\"items\": [\n{\"kind\": \"Po").unwrap();
    let check = |more: &[&str]| {
        let mut command = kubegap(&["check", "-o", "json", "-f", "web.yaml", "-f", "-"]);
        command.args(more).current_dir(folder.path()).run_with_stdin(rest)
    };
    assert_eq!(found(&check(&[]).exits(1).json()), FAULTS_OF_WEB);

    for (file, start) in [
        ("cut.json", "kubegap: cut.json: line 3: the input ends in the middle"),
        ("missing.yaml", "kubegap: cannot read missing.yaml: No such file"),
    ] {
        let output = check(&["-f", file]).exits(2);
        assert!(output.stdout.is_empty() && output.stderr.starts_with(start), "{output:?}");
    }
}

#[test]
fn a_namespace_that_the_input_lacks_is_an_error_and_not_a_pass() {
    let in_shop =
        yaml(&faulty_manifests("web")).into_iter().update(|object| object["metadata"]["namespace"] = "shop".into());
    let error = piped(in_shop.into_iter().join("\n"), &["-n", "shpo"]).exits(2).stderr;
    assert!(error.contains("the input has others, such as shop"), "{error}");
}
