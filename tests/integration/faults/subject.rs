//! An exporter under test, behind a proxy of its own. Every scrape of it is held against the scene.

use std::fs;
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::json;
use tempfile::NamedTempFile;

use super::proxy::Proxy;
use super::stage::{LONG_PATIENCE, Stage, add_idle_budget};
use crate::harness::{Exporter, Labels, Namespace, Scrape, eventually_within, unique, until};

pub const BUDGET: &str = "PodDisruptionBudget";

pub struct Subject<'a> {
    pub stage: &'a Stage,
    pub exporter: Exporter,
    pub proxy: Proxy,
    /// For its service accounts, and for the changes that it must not miss.
    pub home: Namespace,
    pub token: NamedTempFile,
}

pub type Story<'a> = Box<dyn FnOnce(&Subject<'_>) + Send + 'a>;

/// Runs each story on a thread of that name, with a subject of its own. Then holds them all to a fresh exporter.
pub fn side_by_side(stage: &Stage, config: &str, stories: Vec<(String, Story<'_>)>) {
    let subjects: Vec<_> = stories.iter().map(|_| Subject::start(stage, config)).collect();
    thread::scope(|scope| {
        for ((name, story), subject) in stories.into_iter().zip(&subjects) {
            thread::Builder::new().name(name).spawn_scoped(scope, move || story(subject)).unwrap();
        }
    });
    stage.assert_like_new(subjects.iter().map(|subject| &subject.exporter), config);
}

impl<'a> Subject<'a> {
    pub fn start(stage: &'a Stage, config: &str) -> Self {
        let (home, proxy, token) = (stage.namespace("subject"), Proxy::to(stage), NamedTempFile::new().unwrap());
        stage.grant(&home.name, &["*"]);
        add_idle_budget(&home, "before");
        fs::write(&token, stage.service_account_token(&home.name, "first")).unwrap();
        let kubeconfig = stage.write_kubeconfig(&json!({ "server": proxy.url }), &json!({ "tokenFile": token.path() }));
        until("the role to take effect", || may_list_pods(stage, &home.name));
        let subject = Self { stage, exporter: Exporter::with_config(&kubeconfig, config), proxy, home, token };
        subject.wait_for("its own budget", |scrape| subject.has_finding(scrape, "before"));
        subject
    }

    #[track_caller]
    pub fn scrape(&self) -> Scrape {
        let scrape = self.exporter.scrape();
        self.stage.assert_truthful(&scrape);
        scrape
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, holds: impl Fn(&Scrape) -> bool) -> Scrape {
        eventually_within(LONG_PATIENCE, what, || {
            let scrape = self.scrape();
            if holds(&scrape) {
                return Ok(scrape);
            }
            // A dozen of these poll for minutes.
            sleep(Duration::from_millis(500));
            let is_telling = |line: &&str| line.contains("errors_total{") || line.contains("resource_state{");
            Err(scrape.text.lines().filter(is_telling).collect::<Vec<_>>().join("\n"))
        })
    }

    #[track_caller]
    pub fn wait_for_state(&self, kind: &str, state: &str) -> Scrape {
        self.wait_for(&format!("{kind} to be {state}"), |scrape| state_of(scrape, kind) == Some(state))
    }

    #[track_caller]
    pub fn wait_for_error(&self, labels: Labels) -> Scrape {
        self.wait_for(&format!("an error {labels:?}"), |scrape| scrape.has("kubegap_errors_total", labels))
    }

    /// Waits until budgets are lost, which must take their gauges and verdicts with them.
    #[track_caller]
    pub fn wait_until_blind(&self, state: &str) {
        let scrape = self.wait_for_state(BUDGET, state);
        assert!(!scrape.has("kubegap_pdb_headroom", &[]) && !scrape.has("kubegap_objects", &[("kind", BUDGET)]));
        assert_eq!(scrape.value("kubegap_check_evaluated", &[("check", "pdb-never-allows")]), Some(0.0));
        assert_eq!(self.exporter.get("/healthz").status, 200);
    }

    /// A deletion and a creation, for the subject to catch up with.
    pub fn change(&self) {
        self.home.delete(BUDGET, "before");
        add_idle_budget(&self.home, "during");
    }

    #[track_caller]
    pub fn wait_until_caught_up(&self) -> Scrape {
        self.wait_for("the change", |scrape| self.has_finding(scrape, "during") && !self.has_finding(scrape, "before"))
    }

    pub fn has_finding(&self, scrape: &Scrape, name: &str) -> bool {
        !scrape.findings(&[("namespace", &self.home.name), ("name", name)]).is_empty()
    }

    /// Deleting a service account is what makes the real server refuse its token.
    pub fn revoke_token(&self) {
        self.home.delete("serviceaccounts", "");
    }

    pub fn renew_token(&self) {
        fs::write(&self.token, self.stage.service_account_token(&self.home.name, &unique("next"))).unwrap();
    }

    /// The lines of its log about the state of this kind.
    pub fn log_of(&self, kind: &str) -> Vec<String> {
        let subject = format!(" kind={kind}");
        self.exporter
            .stderr()
            .lines()
            .filter(|line| line.contains(&subject) && line.contains(" state="))
            .map(str::to_owned)
            .collect()
    }
}

pub fn state_of<'a>(scrape: &'a Scrape, kind: &str) -> Option<&'a str> {
    scrape.select("kubegap_resource_state", &[("kind", kind)]).first().map(|series| series.label("state"))
}

fn may_list_pods(stage: &Stage, namespace: &str) -> bool {
    let review = stage.create(&json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SubjectAccessReview",
        "spec": {
            "groups": [format!("system:serviceaccounts:{namespace}")],
            "resourceAttributes": { "verb": "list", "resource": "pods" },
        },
    }));
    review["status"]["allowed"] == true
}
