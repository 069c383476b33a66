use std::sync::Arc;

use serde_json::{Value, json};

use super::paging::PER_PAGE;
use super::{Screen, Watched};
use crate::checks::Depth;
use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::{Builtin, Decoder};
use crate::model::{Coverage, Resource, Time};
use crate::report::Report;
use crate::report::table::{self, Detail};
use crate::source::script::{Changes, Player};
use crate::update::{Origin, Sink, Update};

/// A cluster of autoscalers whose targets are missing, in these namespaces and with these names.
fn cluster(autoscalers: impl IntoIterator<Item = (String, String)>) -> Engine {
    let autoscaler = |(namespace, name)| {
        json!({
            "apiVersion": "autoscaling/v2",
            "kind": "HorizontalPodAutoscaler",
            "metadata": {"namespace": namespace, "name": name, "creationTimestamp": "now-1d"},
            "spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}, "maxReplicas": 3},
        })
    };
    holding(autoscalers.into_iter().map(autoscaler).collect())
}

fn holding(objects: Vec<Value>) -> Engine {
    let config = Arc::new(Config::default());
    let (decoder, engine) = (Decoder::new(config.clone()), Engine::for_serving(config));
    let mut player = Player::new(&decoder, &engine, Time::now());
    player.serve_builtins();
    let changes = Changes { put: objects, ..Changes::default() };
    player.play(&changes, Origin::List).unwrap();
    engine
}

fn page(engine: &Engine, query: &str) -> String {
    screen(engine, Screen::Problems, query)
}

fn screen(engine: &Engine, screen: Screen, query: &str) -> String {
    super::html(engine, &Watched::Demo, Time::now(), screen, query)
        .unwrap()
        .replace("<wbr>", "")
        .replace(r#"<span class="word">"#, "")
        .replace("</span>", "")
}

#[test]
fn pages_together_show_each_problem_once_and_keep_the_filter() {
    let engine = cluster((0..500).map(|n| (["shop", "bank"][n % 2].into(), format!("web-{n}"))));
    let shown = |query| page(&engine, query).matches("<article").count();
    assert_eq!(
        ["namespace=shop", "namespace=shop&page=2", "namespace=shop&page=3"].map(shown),
        [PER_PAGE, PER_PAGE, 50]
    );
    assert_eq!(
        ["page=0", "namespace=shop&page=99999999999", "namespace=&check=", "namespace=x"].map(shown),
        [PER_PAGE, 50, PER_PAGE, 0]
    );
    assert!(page(&engine, "namespace=shop").contains(r#"href="./?namespace=shop&amp;after="#));

    let json: Value =
        serde_json::from_str(&super::json(&engine, Time::now(), "namespace=shop&page=2").unwrap()).unwrap();
    assert_eq!(json["findings"].as_array().unwrap().len(), 250);
}

#[test]
fn a_wrong_filter_is_refused_with_the_right_values() {
    let error = super::json(&cluster([]), Time::now(), "severity=high").unwrap_err();
    assert_eq!(error, "severity must be one of info, warning, critical");
}

#[test]
fn names_and_queries_stay_text() {
    let engine = cluster([("\"><script>".into(), "`<script>alert(1)</script>\u{202e}".into())]);
    for query in ["", "namespace=%22%3E%3Cscript%3E", "q=%3Cscript%3E"] {
        let page = page(&engine, query);
        assert!(
            page.contains("&lt;script&gt;alert(1)")
                && page.matches("<script").count() == 1
                && !page.contains('\u{202e}')
        );
    }
}

#[test]
fn a_page_that_cannot_see_is_not_green_and_gives_the_missing_rule() {
    let engine = cluster([]);
    assert!(page(&engine, "").contains("No problems found"));

    let lose = |coverage| {
        let (kind, scope, cause) = (Builtin::Pdb.kind().clone(), "".into(), "403".into());
        engine.apply(Update::Coverage { kind, scope, coverage, cause }, Time::now());
        page(&engine, "").replace("&quot;", "\"")
    };
    for coverage in [Coverage::Syncing, Coverage::Stale, Coverage::Forbidden] {
        let page = lose(coverage);
        assert!(page.contains("problems may be missing") && !page.contains("No problems found"), "{coverage}");
        assert!(!page.contains("No finding is muted"), "{coverage}");
        let has_rule = page.contains("- apiGroups: [\"policy\"]\n  resources: [\"poddisruptionbudgets\"]");
        assert_eq!(has_rule, coverage == Coverage::Forbidden);
    }
    let unstarted = Engine::for_serving(Arc::default());
    assert!(!page(&unstarted, "").contains("No problems found"));
}

fn pod(name: &str, owner: (&str, &str)) -> Value {
    let owner = json!({"apiVersion": "apps/v1", "kind": owner.0, "name": owner.1, "uid": owner.1, "controller": true});
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": "shop", "name": name, "creationTimestamp": "now-1m", "ownerReferences": [owner]},
        "status": {"phase": "Pending"},
    })
}

/// It is a minute old, and none of its pods has been ready.
fn new_workload() -> Vec<Value> {
    let workload = json!({
        "apiVersion": "apps/v1",
        "kind": "StatefulSet",
        "metadata": {"namespace": "shop", "name": "db", "uid": "db", "creationTimestamp": "now-1m"},
        "spec": {"replicas": 3},
        "status": {"observedGeneration": 1, "replicas": 3, "updatedReplicas": 3},
    });
    ["db-0", "db-1", "db-2"].map(|name| pod(name, ("StatefulSet", "db"))).into_iter().chain([workload]).collect()
}

#[test]
fn a_new_workload_with_nothing_ready_comes_first_and_is_found_by_any_of_its_names() {
    let budget = json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"namespace": "bank", "name": "ledger", "creationTimestamp": "now-9d"},
        "spec": {"selector": {"matchLabels": {"app": "ledger"}}, "maxUnavailable": 0},
    });
    let ledger = json!({
        "apiVersion": "apps/v1",
        "kind": "StatefulSet",
        "metadata": {"namespace": "bank", "name": "ledger", "creationTimestamp": "now-9d"},
        "spec": {"replicas": 2, "template": {"metadata": {"labels": {"app": "ledger"}}}},
        "status": {"observedGeneration": 1, "replicas": 2, "readyReplicas": 2, "updatedReplicas": 2},
    });
    let engine = holding([new_workload(), vec![budget, ledger]].concat());
    let all = page(&engine, "");
    let cards: Vec<_> = all.split("<article").skip(1).collect();
    assert!(cards.len() == 2 && cards[0].contains("warning, recent") && cards[0].contains("shop/db"), "{cards:#?}");

    let shown = |search| page(&engine, &format!("q={search}")).matches("<article").count();
    assert_eq!(["db-2", "pod/db-1", "StatefulSet/DB", "KubegapReplicasShort", "shop+db"].map(shown), [1; 5]);
    assert_eq!(["db-3", "shop+ledger"].map(shown), [0; 2]);
}

#[test]
fn every_affected_object_is_on_a_page_of_its_problem() {
    let mut objects: Vec<_> =
        (0..PER_PAGE + 20).map(|n| pod(&format!("left-{n:03}"), ("ReplicaSet", "gone"))).collect();
    objects.iter_mut().for_each(|pod| pod["metadata"]["creationTimestamp"] = "now-1d".into());
    let engine = holding(objects);
    let first = screen(&engine, Screen::Problem, "check=orphaned&namespace=shop&kind=ReplicaSet&name=gone");
    let next = first.split_once(r#"rel="next" href="problem?"#).unwrap().1.split_once('"').unwrap().0;
    let second = screen(&engine, Screen::Problem, &next.replace("&amp;", "&"));
    assert_eq!([&first, &second].map(|page| page.matches("<summary>Pod shop/left-").count()), [PER_PAGE, 20]);
    assert!(second.contains("<summary>Pod shop/left-119"));
}

#[test]
fn a_kind_that_is_not_granted_says_what_a_grant_would_add_or_how_to_get_one() {
    let engine = cluster([]);
    let widget = Resource::named_by_object("a.test/v1", "Widget", true);
    engine.apply(Update::Served(widget.clone()), Time::now());
    for kind in [widget.kind, Builtin::Event.kind().clone()] {
        let (scope, coverage, cause) = ("".into(), Coverage::NotGranted, "403".into());
        engine.apply(Update::Coverage { kind, scope, coverage, cause }, Time::now());
    }
    let report = engine.evaluate(Time::now(), Depth::Explained, Report::new);
    for text in [page(&engine, ""), table::render(&[report], None, Detail::Usual)] {
        assert!(text.contains("events: not granted. A grant would add "), "{text}");
        assert!(text.contains("1 installed kind goes unread") && text.contains("kubegap generate rbac --discover"));
    }
}

#[test]
fn an_address_without_its_component_is_no_all_clear() {
    let config = Arc::new(Config::default());
    let (decoder, engine) = (Decoder::new(config.clone()), Engine::for_serving(config));
    crate::source::demo::read(&decoder, &engine, Time::now()).unwrap();
    let address = "check=replicas-ignored&namespace=orders&kind=PerconaServerMySQL&name=cluster1";
    assert!(screen(&engine, Screen::Problem, address).contains("asks for 1 and gets 2"));
    assert!(screen(&engine, Screen::Problem, &format!("{address}&component=router")).contains("not open"));
}
