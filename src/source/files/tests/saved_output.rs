//! What kubectl and Helm print around objects is passed over. The integration tests have their real output.

use super::*;

const LOG: &str = "==== START logs for container web of pod shop/web ====\n{\"kind\": \"Pod\"\n---\n\0 no newline\
                   ==== END logs for container web of pod shop/web ====\n";

fn lines(file: &str) -> Vec<u32> {
    read(file).unwrap().0.iter().map(|row| row.place().unwrap().line).collect()
}

#[test]
fn warnings_and_logs_between_objects() {
    let warning = "Warning: v1 Endpoints is deprecated in v1.33+; use: {another}\n";
    let json = values().iter().map(|value| format!("{:#}\n", list([value]))).collect_vec();
    let yaml = values().iter().map(|value| format!("---\n{}", yaml_of(&list([value])))).collect_vec();
    for lists in [json, yaml] {
        for between in [warning, LOG] {
            let file = format!("{warning}{warning}{}{between}", lists.join(between));
            assert_eq!(rows(&file), rows(MANIFESTS));
            let blank = "\n".repeat(between.lines().count());
            assert_eq!(lines(&file), lines(&format!("\n\n{}", lists.join(&blank))));
        }
        assert!(error(format!("{}{}", lists[0], &LOG[..70])).contains("cut off"));
    }
    assert!(error(format!("{}\nError from server (Forbidden): no\n", list(values()))).contains("line 2: invalid JSON"));
}

#[test]
fn of_a_helm_release_only_the_hooks_and_the_manifest_count() {
    let example = "apiVersion: v1\nkind: Pod\nmetadata: {name: example}\n";
    let release = format!(
        "Release \"web\" has been upgraded. Happy Helming!\nNAME: web\nLAST DEPLOYED: Tue Dec 29 10:13:34 2026\n\
         USER-SUPPLIED VALUES:\nnull\n\nCOMPUTED VALUES:\n{example}HOOKS:\nMANIFEST:\n---\n{MANIFESTS}\n\
         NOTES:\n** Try this: {{it}}\n---\n{example}"
    );
    assert_eq!(rows(&release), rows(MANIFESTS));
    assert_eq!(rows(release.replace('\n', "\r\n")), rows(MANIFESTS));
    assert_eq!(rows(release.repeat(2)).len(), 6);
}
