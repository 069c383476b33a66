//! A real API server with a thousand problems, which then goes away.

use std::thread;

use itertools::Itertools;
use serde_json::json;

use super::assert_readable;
use super::browser::Browser;
use crate::harness::{Cluster, Exporter, eventually, hpa, kubegap, until};

const CONFIG: &str = "\
checks: {hpa-inactive: {wait: 0s}}
excludeNamespaces: [sandbox]
mutes: [{name: retired, reason: goes with the old shop, until: 2100-01-01}, {name: web-000, until: 2020-01-01}]";

#[test]
fn a_thousand_problems_are_searched_filtered_paged_and_copied_and_an_outage_is_no_recovery() {
    // With no controllers, an autoscaler without a target is the cheapest problem.
    let cluster = Cluster::dedicated(&["--controllers="]);
    let teams = [0; 4].map(|_| cluster.namespace("team"));
    thread::scope(|scope| {
        for (team, first) in teams.iter().zip((0..).step_by(250)) {
            scope.spawn(move || {
                (first..first + 250).for_each(|n| drop(team.create(&hpa(&format!("web-{n:03}"), 1, 3))))
            });
        }
    });
    teams[0].create(&hpa("retired", 1, 3));
    let mut serve = kubegap(&["serve", "--cluster-name", "eu-west", "--kubeconfig"]);
    let mut exporter = Exporter::spawn(serve.arg(cluster.kubeconfig()), CONFIG).ready();
    let mut browser = Browser::start();
    eventually("all the problems", || {
        browser.open(&exporter.url("/"));
        Some(browser.text("#summary")).filter(|summary| !summary.starts_with("1000 problems")).map_or(Ok(()), Err)
    });
    assert_eq!(browser.text("#cluster"), "eu-west");
    browser.run("document.querySelector('#warnings').open = true");
    assert!(browser.text("#warnings").contains("mutes[1]"));
    let muted = browser.text("#muted tbody");
    assert!(
        muted.contains("retired") && muted.contains("goes with the old shop") && muted.contains("2100-01-01"),
        "{muted}"
    );

    // Every count is that of the cards, under the search and the other menus.
    browser.search("WEB-24");
    assert_eq!(browser.texts("article").len(), 10);
    assert!(browser.text("#summary").starts_with("10 problems"));
    assert_eq!(browser.texts("[name=namespace] option")[1..], [format!("{} (10)", teams[0].name)]);
    browser.click("form a");
    browser.choose("namespace", &teams[1].name);
    assert!(browser.text("#summary").starts_with("250 problems"));
    assert_eq!(browser.texts("[name=check] option")[1..], ["hpa-inactive (250)"]);

    // Half of each page is fixed before the next is opened.
    let mut seen = Vec::new();
    loop {
        let names = browser
            .texts("article h3 a")
            .iter()
            .map(|title| title.rsplit('/').next().unwrap().to_owned())
            .collect_vec();
        seen.extend(names.clone());
        if browser.texts("a[rel=next]").is_empty() {
            break;
        }
        let next = browser.run("document.querySelector('a[rel=next]').href");
        names[50..].iter().for_each(|name| teams[1].delete("HorizontalPodAutoscaler", name));
        until("the fixes to show", || exporter.findings(&[("name", &names[99])]).is_empty());
        browser.open(next.as_str().unwrap());
    }
    assert_eq!(
        seen.iter().sorted().collect_vec(),
        (250..500).map(|n| format!("web-{n}")).collect_vec().iter().collect_vec()
    );

    let name = browser.text("article h3 a").rsplit('/').next().unwrap().to_owned();
    browser.click("article h3 a");
    let own_screen = browser.run("location.href").as_str().unwrap().to_owned();
    let steps = exporter.findings(&[("name", &name)])[0]["steps"].take();
    let command = steps.as_array().unwrap().iter().find_map(|step| step["command"].as_str()).unwrap();
    assert_eq!(browser.copy(".command button"), command);
    browser.click("a.runbook");
    assert!(browser.text(":target").starts_with("KubegapHpaInactive"));

    teams[1].delete("HorizontalPodAutoscaler", &name);
    until("its screen to say that it is over", || {
        browser.open(&own_screen);
        browser.text("main").contains("This problem is not open")
    });
    browser.click("main a");
    assert!(browser.text("#resolved tbody").contains(&name));

    for (namespace, verdict) in
        [("sandbox", "leaves the namespace sandbox out"), ("tema", "there is no namespace tema")]
    {
        browser.open(&exporter.url(&format!("/?namespace={namespace}")));
        assert!(browser.text("#summary").contains(verdict) && browser.texts(".good").is_empty());
    }
    browser.open(&exporter.url("/?namespace=default"));
    assert_eq!(browser.text(".good"), "No problems found in default.");

    // From here on nobody reloads the page, and somebody is halfway through typing.
    browser.run("window.isSame = true; document.querySelector('[name=q]').value = 'web-0'");
    cluster.control("stop-apiserver");
    until("the page to show the outage", || {
        browser.texts("#outage").iter().any(|text| text.contains("the cluster since about 20"))
    });
    assert!(browser.texts(".good").is_empty() && browser.text("#overrides p").starts_with("Unknown"));
    assert_eq!(browser.run("[window.isSame, document.querySelector('[name=q]').value]"), json!([true, "web-0"]));
    assert!(browser.run("document.title").as_str().unwrap().starts_with("blind"));
    assert!(exporter.get(&own_screen.replace(&exporter.url(""), "")).body.contains("cannot tell"));
    assert!(!exporter.get("/resolved?q=web-999").body.contains("<tbody"));
    assert_readable(&mut browser);

    exporter.terminate();
    browser.run("document.dispatchEvent(new Event('visibilitychange'))");
    until("the page to miss kubegap", || browser.run("document.querySelector('#silent').checkVisibility()") == true);
}
