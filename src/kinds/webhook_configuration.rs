//! Validating and mutating webhook configurations. Only the webhooks that fail closed are kept.

use serde::Deserialize;

use super::meta::Meta;
use super::wire::{LabelSelector, or_default};
use super::{Body, Builtin, Declaration, Encoding, Error, Need, Object, Payload};
use crate::model::{ObjectRef, Resource, Selector, Shared, Text};

pub const VALIDATING: Declaration = Declaration {
    api_version: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    plural: "validatingwebhookconfigurations",
    short_names: &[],
    namespaced: false,
    need: Need::Optional("the webhook that has nothing behind it, as the one root of all that it refuses"),
    encoding: Encoding::Json,
    decode,
};

pub const MUTATING: Declaration =
    Declaration { kind: "MutatingWebhookConfiguration", plural: "mutatingwebhookconfigurations", ..VALIDATING };

#[derive(Clone, Debug, PartialEq)]
struct Webhooks(Box<[Webhook]>);

#[derive(Clone, Debug, PartialEq)]
pub struct Webhook {
    pub name: Text,
    /// Its place in the configuration's list.
    pub index: usize,
    /// `None` if it has a URL.
    pub service: Option<ObjectRef>,
    pub namespaces: Selector,
    /// It has an object selector or match conditions, so its rules alone do not say which requests it gets.
    pub is_conditional: bool,
    rules: Box<[WebhookRule]>,
}

#[derive(Clone, Debug, PartialEq)]
struct WebhookRule {
    operations: Shared<Text>,
    groups: Shared<Text>,
    resources: Shared<Text>,
    scope: Text,
}

impl Webhook {
    /// As `plugin/webhook/predicates/rules/rules.go` in `k8s.io/apiserver` matches a request with no subresource.
    pub fn intercepts(&self, operation: &str, resource: &Resource) -> bool {
        let has = |listed: &[Text], wanted: &str| listed.iter().any(|entry| *entry == wanted || *entry == "*");
        let other_scope = if resource.namespaced { "Cluster" } else { "Namespaced" };
        self.rules.iter().any(|rule| {
            has(&rule.operations, operation)
                && has(&rule.groups, resource.kind.group())
                && (has(&rule.resources, &resource.plural) || rule.resources.iter().any(|entry| *entry == "*/*"))
                && rule.scope != other_scope
        })
    }
}

impl Object {
    /// Of a configuration, the webhooks that fail closed.
    pub fn webhooks(&self) -> &[Webhook] {
        self.row().map_or(&[], |Webhooks(all)| all)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct WireConfiguration<'a> {
    metadata: Meta<'a>,
    #[serde(deserialize_with = "or_default")]
    webhooks: Vec<WireWebhook<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
struct WireWebhook<'a> {
    name: String,
    failure_policy: Option<String>,
    client_config: Option<ClientConfig>,
    rules: Option<Vec<WireRule>>,
    namespace_selector: Option<LabelSelector<'a>>,
    object_selector: Option<LabelSelector<'a>>,
    match_conditions: Option<Vec<serde::de::IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClientConfig {
    service: Option<WireService>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireService {
    namespace: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireRule {
    operations: Option<Vec<String>>,
    api_groups: Option<Vec<String>>,
    resources: Option<Vec<String>>,
    scope: Option<String>,
}

fn decode<'a>(payload: Payload<'a>, _: &Resource) -> Result<(Meta<'a>, Body), Error> {
    let WireConfiguration { metadata, webhooks } = serde_json::from_slice(payload.json()?)?;
    // One with no rule is never called.
    let matters = |(_, webhook): &(usize, WireWebhook)| {
        webhook.failure_policy.as_deref() != Some("Ignore") && webhook.rules.iter().flatten().next().is_some()
    };
    let rows = webhooks.into_iter().enumerate().filter(matters).map(|(index, webhook)| webhook.row(index));
    Ok((metadata, Body::of(Webhooks(rows.collect::<Result<_, _>>()?))))
}

impl WireWebhook<'_> {
    fn row(self, index: usize) -> Result<Webhook, Error> {
        let words = |list: Option<Vec<String>>| list.iter().flatten().map(|word| Text::identifier(word)).collect();
        let rule = |rule: WireRule| WebhookRule {
            operations: words(rule.operations),
            groups: words(rule.api_groups),
            resources: words(rule.resources),
            scope: Text::identifier(&rule.scope.unwrap_or_default()),
        };
        let service = self.client_config.unwrap_or_default().service;
        Ok(Webhook {
            name: Text::sentence(&self.name),
            index,
            service: service.map(|service| Builtin::Service.named(&service.namespace, &service.name)),
            namespaces: self.namespace_selector.unwrap_or_default().row()?,
            is_conditional: self.object_selector.unwrap_or_default().row()? != Selector::default()
                || !self.match_conditions.unwrap_or_default().is_empty(),
            rules: self.rules.into_iter().flatten().map(rule).collect(),
        })
    }
}
