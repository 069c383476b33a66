//! The status page, in a real browser.

mod browser;
mod crowd;

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Cluster, Exporter, deployment, kubegap, merged, pdb, until};
use crate::spine::assert_serves_the_demo;
use browser::Browser;

/// Unfolded, in both colour schemes, on a desk and on the narrowest phone.
#[track_caller]
fn assert_readable(browser: &mut Browser) {
    browser.run("document.querySelectorAll('details').forEach(details => details.open = true)");
    for (scheme, width) in [("light", 1440), ("dark", 768), ("light", 320)] {
        browser.emulate(scheme, width);
        let [contrast, page]: [f64; 2] = serde_json::from_value(browser.run(include_str!("page/contrast.js"))).unwrap();
        assert!(contrast >= 4.5 && (page < 0.5) == (scheme == "dark"), "{scheme}: {contrast}, {page}");
        let overflow = browser.run("document.documentElement.scrollWidth - document.documentElement.clientWidth");
        assert_eq!(overflow, 0, "at {width} pixels");
        assert_eq!(browser.run(include_str!("page/split_words.js")), json!([]), "at {width} pixels");
    }
}

#[test]
fn the_demo_says_what_it_is_and_every_link_leads_to_a_readable_screen() {
    let (exporter, mut browser) = (Exporter::demo(), Browser::start());
    assert_serves_the_demo(&exporter);
    browser.open(&exporter.url("/"));
    assert!(browser.text("h1").contains("the demo"));
    assert!(browser.texts("article .chain li").len() >= 3, "the first card has its chain from a symptom to the root");
    let overrides = browser.text("#overrides tbody tr");
    assert!(overrides.contains("helm") && overrides.contains("50 → 1") && overrides.contains(" UTC"), "{overrides}");

    let links = browser.run("[...document.links].map(link => link.href)");
    let links =
        serde_json::from_value::<Vec<String>>(links).unwrap().into_iter().filter(|url| !url.ends_with("/findings"));
    let screens = links.into_group_map_by(|url| url.split('#').next().unwrap().to_owned());
    assert!(screens.len() >= 10, "{screens:#?}");
    for (screen, links) in screens {
        browser.open(&screen);
        assert!(!browser.text("main").contains("not open"), "{screen}");
        assert_readable(&mut browser);
        for (_, anchor) in links.iter().filter_map(|url| url.split_once('#')) {
            assert_eq!(browser.texts(&format!("#{anchor}")).len(), 1, "{screen}#{anchor}");
        }
    }
    assert!(browser.requests.iter().all(|url| url.starts_with("data:") || url.starts_with(&exporter.url("/"))));
    assert_eq!(browser.complaints, [""; 0]);

    browser.open(&exporter.url("/?severity=high"));
    assert!(browser.text("main").contains("severity must be one of info, warning, critical"));
    browser.click("main a");
    assert!(!browser.texts("article").is_empty());
    assert_eq!(exporter.get("/?severity=high").status, 400);
}

#[test]
fn without_scripts_the_form_filters_and_a_card_has_its_commands() {
    let (exporter, mut browser) = (Exporter::demo(), Browser::start());
    assert_serves_the_demo(&exporter);
    browser.forbid_scripts();
    browser.open(&exporter.url("/"));
    let budget = &exporter.findings(&[("check", "pdb-never-allows")])[0];
    for key in ["namespace", "check", "severity"] {
        browser.select(key, budget[key].as_str().unwrap());
    }
    browser.click("form button");

    let commands = budget["steps"].as_array().unwrap().iter().filter_map(|step| step["command"].as_str());
    assert_eq!(browser.texts("article").len(), 1);
    assert_eq!(browser.texts("article pre"), commands.collect_vec());
    assert_eq!(browser.run("document.querySelector('.command button').checkVisibility()"), false);

    let link = browser.run("document.querySelector('a[href^=findings]').getAttribute('href')");
    let filtered: Value = serde_json::from_str(&exporter.get(&format!("/{}", link.as_str().unwrap())).body).unwrap();
    assert_eq!(filtered["findings"], json!([budget]));
}

#[test]
fn names_stay_text_however_long() {
    let markup = format!("<img src=x><script>alert(1)</script>&#?{}", "a".repeat(200));
    let objects = [deployment(&markup, 2), pdb(&markup, json!({ "maxUnavailable": 0 }))];
    let objects = objects.map(|object| merged(object, json!({ "metadata": { "namespace": "shop" } })));
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("web.json"), objects.iter().join("\n")).unwrap();
    let exporter = Exporter::spawn(kubegap(&["serve", "-f"]).arg(folder.path()), "").ready();

    let mut browser = Browser::start();
    browser.open(&exporter.url("/"));
    browser.click("article h3 a");
    assert!(browser.text("article h3 a").ends_with(&markup) && browser.texts("img, main script").is_empty());
    browser.emulate("light", 320);
    assert_eq!(
        browser.run("document.documentElement.scrollWidth"),
        browser.run("document.documentElement.clientWidth")
    );
}

#[test]
fn the_rule_that_a_blind_page_offers_restores_its_sight() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("blind");
    let kubeconfig = cluster.kubeconfig_for(&cluster.service_account_token(&namespace.name, "kubegap"));
    let grant = |name: &str, rules: &str| {
        let head = format!("apiVersion: rbac.authorization.k8s.io/v1\nmetadata: {{name: {name}}}");
        namespace.apply_yaml(&format!(
            "{head}\nkind: Role\nrules:\n{rules}\n---\n{head}\nkind: RoleBinding\n\
             roleRef: {{kind: Role, name: {name}}}\nsubjects: [{{kind: ServiceAccount, name: kubegap}}]"
        ));
    };
    grant("most", "- {apiGroups: ['', apps, batch, autoscaling], resources: ['*'], verbs: [get, list, watch]}");
    let exporter = Exporter::with_config(&kubeconfig, &format!("namespaces: [{}]", namespace.name));

    let mut browser = Browser::start();
    let mut reload = |selector: &str| {
        browser.open(&exporter.url("/"));
        browser.texts(selector)
    };
    assert!(reload("[role=alert]")[0].contains("problems may be missing"));
    assert!(!reload("#summary")[0].contains("No problems"));
    let rules = reload("#coverage > .command pre");
    assert!(rules[0].contains("poddisruptionbudgets"), "{rules:?}");
    grant("offered", &rules[0]);
    until("the warning to go", || reload("main .banner").is_empty());
    assert!(reload("#summary")[0].contains("No problems found"));
}
