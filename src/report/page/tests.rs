use std::sync::Arc;

use serde_json::{Value, json};

use super::paging::PER_PAGE;
use super::{Screen, Watched};
use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::{Builtin, Decoder};
use crate::model::{Coverage, Time};
use crate::source::script::{Changes, Player};
use crate::update::{Origin, Sink, Update};

/// A cluster of autoscalers whose targets are missing, in these namespaces and with these names.
fn cluster(autoscalers: impl IntoIterator<Item = (String, String)>) -> Engine {
    let config = Arc::new(Config::default());
    let (decoder, engine) = (Decoder::new(config.clone()), Engine::for_serving(config));
    let autoscaler = |(namespace, name)| {
        json!({
            "apiVersion": "autoscaling/v2",
            "kind": "HorizontalPodAutoscaler",
            "metadata": {"namespace": namespace, "name": name, "creationTimestamp": "now-1d"},
            "spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}, "maxReplicas": 3},
        })
    };
    let mut player = Player::new(&decoder, &engine, Time::now());
    player.serve_builtins();
    let changes = Changes { put: autoscalers.into_iter().map(autoscaler).collect(), ..Changes::default() };
    player.play(&changes, Origin::List).unwrap();
    engine
}

fn page(engine: &Engine, query: &str) -> String {
    super::html(engine, &Watched::Demo, Time::now(), Screen::Problems, query)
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
