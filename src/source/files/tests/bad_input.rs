//! Bad input is refused with its line and its cause.

use super::*;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n";

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, start: &str) {
    let error = error(file);
    assert!(error.starts_with(start), "{error}");
}

#[test]
fn an_unrendered_template() {
    let template = "this is a template that has not been rendered";
    assert_refused(
        format!("{{{{- if .Values.enabled }}}}\n{MANIFESTS}{{{{- end }}}}\n"),
        &format!("f: line 1: {template}"),
    );
    assert_refused(format!("{{{{/* a comment */}}}}\n{MANIFESTS}"), &format!("f: line 1: {template}"));
    for (clean, unrendered, line) in [
        ("replicas: 2", "replicas: {{ .Values.replicas }}", 9),
        ("replicas: 2", "replicas: \"{{ replicas }}\"", 9),
        ("replicas: 2", "{{- if not .Values.autoscaling }}\n  replicas: 2\n  {{- end }}", 9),
        ("      app: web", "      {{- include \"labels\" . | nindent 6 }}", 12),
        ("name: web", "name: {{ include \"name\" . }}-web", 4),
        ("name: web", "name: web-{{ .Release.Name }}", 1),
    ] {
        assert_refused(MANIFESTS.replacen(clean, unrendered, 1), &format!("f: line {line}: {template}"));
    }
}

#[test]
fn braces_in_a_value_are_no_template() {
    let rule = format!("{POD}data:\n  summary: \"{{{{ $value }}}}\"\n  page: |\n    {{{{ .Title }}}}\n");
    assert_eq!(rows(&rule).len(), 1);
    assert_refused(format!("{rule}a: 1\nb: 1\n c: 1\n"), "f: line 10: invalid YAML");
}

#[test]
fn a_dump_cut_anywhere() {
    let (json, yaml) = (format!("{:#}", list(values())), yaml_of(&list(values())));
    let cuts = |text: &str, from: &str, to: usize| {
        (text.find(from).unwrap() + from.len()..to).map(|end| text.as_bytes()[..end].to_vec()).collect_vec()
    };
    let whole = yaml.find("\nkind: List").unwrap() + "\nkind: List".len();
    for cut in [cuts(&json, "\"", json.len()), cuts(&yaml, "items:\n- ", whole)].concat() {
        let error = error(&cut);
        assert!(
            error.starts_with("f: line ") && error.contains("cut off"),
            "{error}\n{}",
            String::from_utf8_lossy(&cut)
        );
    }
}

#[test]
fn what_kubectl_prints_for_people() {
    for table in [
        "NAME   READY   STATUS    AGE\nweb    1/1     Running   3d\n",
        "NAMESPACE   NAME   TARGETS\nshop        web    cpu: 5%/80%\n",
        "NAME   READY\n",
        "Name:         web\nNamespace:    shop\nLabels:       app=web\n              a=b\n",
    ] {
        assert_refused(table, "f: line 1: this is what kubectl prints for people");
    }
    assert_refused("No resources found in shop namespace.\n", "f: line 1: this is text, not a Kubernetes object");
}

#[test]
fn text_copied_from_a_page() {
    assert_refused(format!("```yaml\n{MANIFESTS}```\n"), "f: line 1: this is a Markdown fence");
    assert_refused(MANIFESTS.replace(": ", ":\u{a0}"), "f: line 1: this has a no-break space");
    assert_refused(MANIFESTS.replace("  maxR", "  \u{a0}maxR"), "f: line 47: this has a no-break space");
    assert_eq!(rows(MANIFESTS.replace("café", "café\u{a0}!")), rows(MANIFESTS));
}

#[test]
fn input_with_no_object() {
    for file in ["", "\n", "# nothing\n---\n", "{}", "[]", "[1, 2]", "replicas: 3\n", "{\"a\": [1]}"] {
        assert_eq!(error(file), "f: there is no Kubernetes object in it", "{file:?}");
    }
    assert_refused(list([0; 0]).to_string(), "there is no Kubernetes object in the input");
    assert_refused(
        r#"{"kind":"Status","apiVersion":"v1","metadata":{},"code":403}"#,
        "f: there is no Kubernetes object",
    );
    assert_refused(b"\x1f\x8b\x08\0\0\0\0\0", "f: line 1: this is not text");
    assert_eq!(rows(format!("{}{}", list([0; 0]), list(values()))).len(), 3);
}

#[test]
fn an_object_that_lacks_a_part() {
    assert_refused(MANIFESTS.replace("kind: PodDisruptionBudget\n", ""), "f: line 25: this object has no kind");
    assert_refused(
        MANIFESTS.replace("apiVersion: policy", "apiversion: policy"),
        "f: line 25: this object has no apiVersion",
    );
    assert_refused(MANIFESTS.replacen("  name: web\n", "", 1), "f: line 1: this object has no metadata.name");
    assert_refused(list([json!({"metadata": {"name": "a"}})]).to_string(), "f: line 1: this object has no kind");
    assert_eq!(rows(POD.replace("name: a", "generateName: a-"))[0].name, "a-1");
}

#[test]
fn two_objects_with_no_separator() {
    assert_refused(MANIFESTS.replace("---\n", ""), "f: line 24: a second `apiVersion` in one document");
}

#[test]
fn a_wrong_value_is_named_with_its_own_line() {
    let wrong = MANIFESTS.replace("maxReplicas: 100", "maxReplicas: ${MAX}");
    let expected = "f: line 47: HorizontalPodAutoscaler web: invalid type: string \"${MAX}\", expected a whole number";
    assert_eq!(error(wrong), expected);
    assert!(error(POD.replace("name: a", "name: a, generation: one")).ends_with("expected a whole number"));

    let json = format!("{:#}", list(values()));
    let line = json.lines().position(|line| line.contains("maxReplicas")).unwrap() + 1;
    assert_refused(json.replace("100", "true"), &format!("f: line {line}: HorizontalPodAutoscaler web: invalid type"));
    assert_refused(json.replace("100", "100,"), &format!("f: line {line}: invalid JSON"));
    assert_refused(json.replace("\"maxReplicas\"", "\"maxReplicas"), &format!("f: line {line}: invalid JSON"));
}

#[test]
fn input_past_a_limit() {
    let json = |spec: String| format!(r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"a"}},"x":{spec}}}"#);
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    for (value, limit) in [
        (format!("\"{}\"", "a".repeat(limits::OBJECT_BYTES)), "limit of 8 MiB"),
        (format!("[{}0]", "0,".repeat(limits::OBJECT_VALUES)), "limit of 250000 values"),
        (nested(limits::DEPTH), "limit of 100 levels"),
        (nested(100_000), "limit of 100 levels"),
    ] {
        assert!(error(json(value.clone())).contains(limit), "JSON: {limit}");
        assert!(error(format!("{POD}x: {value}")).contains(limit), "YAML: {limit}");
    }
    assert_eq!(rows(json(nested(limits::DEPTH - 1))), rows(format!("{POD}x: {}", nested(limits::DEPTH - 1))));
    for endless in ["[", "{\"items\":[", "- ", "{a: "] {
        assert!(error(endless.repeat(100_000)).contains("limit of 100 levels"), "{endless}");
    }
}

#[test]
fn aliases_that_multiply() {
    let levels = (1..30).map(|n| format!("l{n}: &l{n} [*l{m}, *l{m}, *l{m}]\n", m = n - 1)).join("");
    assert!(error(format!("{POD}l0: &l0 a\n{levels}")).contains("limit of 250000 values"));

    let big = format!("kind: List\nitems:\n- &big {{a: {}}}\n{}", "a".repeat(1 << 16), "- *big\n".repeat(300));
    assert!(error(big).contains("the aliases of this file stand for more"));
    assert_refused(format!("{POD}a: &a [*a]"), "f: line 4: invalid YAML");
}

#[test]
fn a_list_whose_kind_is_mistyped_is_not_passed_over() {
    let file = format!("{POD}---\napiVersion: v1\nkind: list\nitems:\n- {}\n", values()[0]);
    assert_refused(file, "f: line 5: this has `items` and no name, so its kind should be `List`");
}
