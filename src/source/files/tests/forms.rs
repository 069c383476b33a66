//! Files as people save them give the rows of clean ones.

use std::fs;

use super::*;
use crate::model::Place;

#[track_caller]
fn assert_as_clean(file: impl AsRef<[u8]>) {
    let clean = rows(MANIFESTS);
    assert_eq!(clean.len(), 3);
    assert_eq!(rows(file), clean);
}

fn places(file: &str) -> Vec<(String, u32)> {
    let place = |row: &Object| row.place().map(|Place { file, line }| (file.to_string(), *line)).unwrap();
    read(file).unwrap().0.iter().map(place).sorted().collect()
}

#[test]
fn a_list_in_yaml_or_json() {
    assert_as_clean(yaml_of(&list(values())));
    assert_as_clean(format!("{:#}", list(values())));
    assert_as_clean(list(values()).to_string());
}

#[test]
fn concatenated_json() {
    for separator in ["", "\n", "\n---\n", "\n\u{feff}"] {
        assert_as_clean(values().iter().join(separator));
        assert_as_clean(values().iter().map(|value| format!("{:#}", list([value]))).join(separator));
    }
}

#[test]
fn arrays_and_lists_of_lists() {
    for value in [json!(values()), json!({"items": values()}), json!([list(values())]), list([list(values())])] {
        assert_as_clean(value.to_string());
        assert_as_clean(yaml_of(&value));
    }
}

#[test]
fn json_within_yaml() {
    assert_as_clean(format!("# saved today\n{:#}", list(values())));
    assert_as_clean(format!("{}\n---\n{}", values()[0], yaml_of(&list(&values()[1..]))));
    assert_as_clean(format!("{}\n# the rest\n---\n{}", values()[0], list(&values()[1..])));
    assert_as_clean(format!("---\n{:#}", list(values())).replace("\"kind\"", "kind"));
}

#[test]
fn the_items_of_a_typed_list_take_its_kind() {
    let typed = |mut item: Value| {
        let fields = item.as_object_mut().unwrap();
        let (version, kind) = (fields.remove("apiVersion").unwrap(), fields.remove("kind").unwrap());
        (version, format!("{}List", kind.as_str().unwrap()), item)
    };
    let lists = || values().into_iter().map(typed);
    assert_as_clean(lists().map(|(v, k, i)| format!(r#"{{"kind":"{k}","apiVersion":{v},"items":[{i}]}}"#)).join(""));
    assert_as_clean(lists().map(|(v, k, i)| format!(r#"{{"kind":"{k}","items":[{i}],"apiVersion":{v}}}"#)).join(""));
    assert_as_clean(lists().map(|(v, k, i)| format!("apiVersion: {v}\nitems:\n- {i}\nkind: {k}\n")).join("---\n"));
}

#[test]
fn line_ends_byte_order_marks_and_utf16() {
    for text in [MANIFESTS.to_owned(), format!("{:#}", list(values()))] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_as_clean(text.trim_end());
        assert_as_clean(text.replace('\n', "\r\n"));
        assert_as_clean(&windows);
        assert_as_clean(windows.encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
        assert_as_clean(windows.encode_utf16().flat_map(u16::to_be_bytes).collect_vec());
        assert_as_clean(text.chars().map(|c| u8::try_from(c).unwrap()).collect_vec());
    }
    assert_as_clean(MANIFESTS.replace("---\n", "\u{feff}---\n"));
}

#[test]
fn comments_and_empty_documents() {
    let between = "...\n# nothing\n---\n---\nnull\n---\n{}\n--- # next\n";
    assert_as_clean(format!("{}---\n{}---\n", "# many\n".repeat(500), MANIFESTS.replace("---\n", between)));
    assert_as_clean(format!("Pulled: registry.example/web:1\nDigest: sha256:0\n---\n{MANIFESTS}"));
}

#[test]
fn anchors_and_merge_keys() {
    let merged = MANIFESTS
        .replacen("matchLabels:\n", "matchLabels: &own\n", 1)
        .replace("labels:\n        app: web\n", "labels:\n        <<: [*own, {app: other, canary: other}]\n");
    assert_as_clean(merged);

    let pod = "apiVersion: v1\nkind: List\nitems:\n- &pod {apiVersion: v1, kind: Pod, metadata: {name: a}}\n";
    let pods = rows(format!("{pod}- {{<<: *pod, metadata: {{name: b, annotations: {{<<: x}}}}}}\n"));
    assert_eq!(pods.iter().map(|pod| pod.reference().to_string()).collect_vec(), ["Pod default/a", "Pod default/b"]);
}

#[test]
fn any_key_order() {
    let reversed =
        |value: &Value| value.as_object().unwrap().iter().rev().map(|(k, v)| format!("{k:?}: {v}")).collect_vec();
    assert_as_clean(values().iter().map(|value| reversed(value).join("\n")).join("\n---\n"));
    assert_as_clean(values().iter().map(|value| format!("{{{}}}", reversed(value).join(","))).join(""));
    assert_as_clean(format!("{{{}}}", reversed(&list(values())).join(",")));
}

#[test]
fn of_a_key_written_twice_the_later_counts() {
    assert_as_clean(MANIFESTS.replace("  replicas: 2\n", "  replicas: 9\n  replicas: 2\n"));
}

#[test]
fn older_api_versions() {
    assert_as_clean(MANIFESTS.replace("policy/v1", "policy/v1beta1").replace("autoscaling/v2", "autoscaling/v1"));
    assert_as_clean(MANIFESTS.replace("autoscaling/v2", "autoscaling/v2beta2"));
    assert_as_clean(MANIFESTS.replacen("apps/v1", "extensions/v1beta1", 1));
}

#[test]
fn no_namespace() {
    for written in ["", "  namespace:\n", "  namespace: \"\"\n"] {
        assert_as_clean(MANIFESTS.replace("  namespace: default\n", written));
    }
}

#[test]
fn labels_that_look_like_booleans_and_numbers() {
    assert_as_clean(
        ["no", "12e4567", "1.10"]
            .iter()
            .fold(MANIFESTS.to_owned(), |text, word| text.replace(&format!("{word:?}"), word)),
    );
    let pod = &rows("{apiVersion: v1, kind: Pod, metadata: {name: 007, labels: {on: yEs, empty: , name: 1e3}}}")[0];
    assert_eq!(pod.name, "007");
    assert_eq!(["on", "empty", "name"].map(|key| pod.labels.get(key).unwrap().as_str()), ["yEs", "", "1e3"]);
}

#[test]
fn unknown_kinds_are_rows_and_other_tools_files_are_not() {
    let others = "---\n{apiVersion: a.test/v1, items: [1, {b: 2}], kind: Widget, metadata: {name: \
                  w}}\n---\n{apiVersion: a.test/v1, kind: AccessList, metadata: {name: l, uid: u}, spec: {items: \
                  []}}\n---\n{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [a]}\n";
    let names = rows(format!("{MANIFESTS}{others}")).iter().map(|row| row.reference().to_string()).collect_vec();
    assert_eq!((names.len(), &names[..2]), (5, ["AccessList l", "Widget default/w"].map(String::from).as_slice()));
}

#[test]
fn a_custom_resource_may_come_before_its_definition() {
    let widget = "{apiVersion: a.test/v1, kind: Widget, metadata: {name: w}, spec: {size: 3}}";
    let definition = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: \
                      widgets.a.test},
        spec: {group: a.test, scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: \
                      true,
        subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}]}}";
    let read = rows(format!("{widget}\n---\n{definition}"));
    assert_eq!(read, rows(format!("{definition}\n---\n{widget}")));
    assert_eq!((read[0].reference().to_string(), read[0].scale().unwrap().desired), ("Widget w".into(), Some(3)));
}

#[test]
fn an_object_knows_its_line_or_its_helm_template() {
    let at = |file: &str, line| (file.to_owned(), line);
    assert_eq!(places(MANIFESTS), [at("f", 1), at("f", 25), at("f", 40)]);
    assert_eq!(
        places(&format!("{{\"items\": [\n{}\n]}}", values().iter().join(",\n\n"))),
        [at("f", 2), at("f", 4), at("f", 6)]
    );
    let rendered =
        MANIFESTS.split("---\n").zip(1..).map(|(text, n)| format!("---\n# Source: c/{n}.yaml\n{text}")).join("");
    assert_eq!(places(&rendered), [at("c/1.yaml", 0), at("c/2.yaml", 0), at("c/3.yaml", 0)]);
}

#[test]
fn other_files_in_a_directory_are_passed_over() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("README.md", "apiVersion: v1\nkind: {{");
    write("Chart.yaml", "apiVersion: v2\nname: web\n");
    write("values.yaml", "kind: Deployment\nreplicas: 3\n");
    write("tsconfig.json", "{\"a\": 1, // a comment\n}");
    write("package-lock.json", "{\"items\": [1, {\"kind\": 3}]}");
    write("playbook.yml", "- hosts: {{ all }}\n");
    write("empty.yaml", "");
    write(".git/old.yaml", "apiVersion: v1\nkind: {{");
    let read = || read_with(|objects| read_directory(directory.path(), &ProgressBar::hidden(), objects));
    assert!(read().unwrap_err().to_string().ends_with("holds a Kubernetes object"));

    write("a b/web.YML", MANIFESTS);
    #[cfg(unix)]
    std::os::unix::fs::symlink(directory.path(), directory.path().join("circle")).unwrap();
    assert_eq!(without_places(read().unwrap().0), rows(MANIFESTS));

    write("broken.yaml", "apiVersion: v1\nkind: Pod\n metadata: {}\n");
    assert!(read().unwrap_err().to_string().contains("broken.yaml: line 3: invalid YAML"));
}

#[test]
fn what_may_surprise_is_noted() {
    assert_eq!(read(MANIFESTS).unwrap().1, [""; 0]);
    let (_, notes) =
        read(MANIFESTS.replacen("namespace: default", "namespace: shop", 1).replace("namespace: default", "")).unwrap();
    assert_eq!(notes, ["objects with no namespace were put in default; if they belong in shop, pass -n shop"]);
    let (_, notes) = read(format!("{MANIFESTS}---\n{MANIFESTS}")).unwrap();
    assert!(notes[0].starts_with("Deployment default/web at f:53 replaces the one at f:1, and 2 more"), "{notes:?}");
    let (_, notes) =
        read("{apiVersion: v1, kind: Namespace, metadata: {name: a, creationTimestamp: '2100-01-01T00:00:00Z'}}")
            .unwrap();
    assert!(notes[0].starts_with("this dump has an object from 2100-01-01T00:00:00Z"), "{notes:?}");
}

#[test]
fn whole_numbers_with_a_point() {
    let json = format!("{:#}", list(values())).replace("\"1.10\"", "\"1.0,\"");
    let pointed = json.replace("eplicas\": 2,", "eplicas\": 2.0,").replace(": 100,", ": 100.00,");
    assert_ne!(pointed, json);
    assert_eq!(rows(&pointed), rows(json));
    assert!(error(pointed.replace("100.00", "100.05")).contains("`100.05`, expected a whole number"));
}

#[test]
fn a_complete_dump_does_not_prove_that_evidence_is_absent() {
    use crate::kinds::Builtin;
    use crate::state::Lookup;

    let engine = crate::engine::Engine::for_one_shot(Arc::default());
    let mut objects = Objects::new(decoder(), &engine, "default", true, Time::now());
    read_stream(MANIFESTS.as_bytes(), "f", FileOrigin::Named, &mut objects).unwrap();
    let is_absent = |kind: Builtin| engine.read(|state| matches!(state.lookup(kind.kind(), "", "a"), Lookup::Absent));
    assert_eq!([Builtin::Node, Builtin::StorageClass].map(is_absent), [true, false]);
}
