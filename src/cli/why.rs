//! `kubegap why`: reads a source, and traces one object to the root of its trouble.

use std::sync::Arc;

use clap::builder::NonEmptyStringValueParser;

use super::source::Source;
use super::{Exit, columns, print};
use crate::checks::Depth;
use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::Builtin;
use crate::model::{Coverage, Time};
use crate::report::json;
use crate::report::layout::Layout;
use crate::report::why::{self, TypedName};

const EXAMPLES: &str = "\
Examples:
  kubegap why ns/old-team                               What holds this namespace up?
  kubegap why pvc/data -n shop                          Which pods still mount this claim?
  kubegap why deploy/web -n shop                        A workload, with its budget and autoscaler
  kubegap why --demo clusterpool/aws-east -n ci-pools   What is left of a parent that is gone?

Exit status:
  0  the object was traced, whatever was found
  2  bad usage or input, no trace of such an object, or a required kind could not be read";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The object, as kubectl takes it: deploy/web, or deployments.apps web
    #[arg(value_name = "KIND/NAME", required = true, num_args = 1..=2)]
    object: Vec<String>,
    /// Its namespace, instead of the kubeconfig's
    #[arg(short, long, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: WhyFormat,
    /// Judge ages at this time, such as when a dump was taken: 2027-06-30T09:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WhyFormat {
    Table,
    Json,
}

impl Args {
    pub(super) fn run(self, mut config: Config) -> anyhow::Result<Exit> {
        let subject = TypedName::parse(&self.object)?;
        let namespace = match (&subject.namespace, &self.namespace) {
            (Some(typed), Some(flag)) if typed != flag => anyhow::bail!("the name says {typed}, but -n says {flag}"),
            (Some(namespace), _) | (None, Some(namespace)) => namespace.clone(),
            (None, None) => self.source.default_namespace()?,
        };
        // Whoever asks why wants to hear it, also from a check that is not to alert.
        config.checks.values_mut().for_each(|settings| settings.enabled = None);
        let engine = self.read(config, &subject, &namespace)?;

        let layout = Layout { width: columns(), context: self.source.named_context() };
        let text = engine.evaluate(self.now(), Depth::Explained, |context, evaluation| {
            let object = subject.resolve(&namespace, context)?;
            anyhow::Ok(match self.output {
                WhyFormat::Table => why::render(&object, context, &evaluation, layout),
                WhyFormat::Json => json::pretty(&why::document(&object, context, &evaluation))?,
            })
        })?;
        print(&text)?;
        let is_blind = engine.read(|state| state.watches().any(|watch| watch.coverage.is_blind()));
        Ok(if is_blind { Exit::Blind } else { Exit::Clean })
    }

    /// A cluster is read once more if the first reading shows that it takes other kinds, or a narrower scope.
    fn read(&self, mut config: Config, subject: &TypedName, namespace: &str) -> anyhow::Result<Arc<Engine>> {
        let engine = self.source.read(config.clone(), Some(namespace), self.now())?;
        let (unread, is_refused) = engine.read(|state| {
            (subject.unread_resources(state), state.coverage(Builtin::Pod.kind(), "") == Some(Coverage::Forbidden))
        });
        if !self.source.is_cluster() || (unread.is_empty() && !is_refused) {
            return Ok(engine);
        }
        drop(engine);
        config.resources.extend(unread);
        if is_refused {
            config.namespaces = vec![namespace.to_owned()];
        }
        self.source.read(config, Some(namespace), self.now())
    }

    fn now(&self) -> Time {
        self.now.unwrap_or_else(Time::now)
    }
}
