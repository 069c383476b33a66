//! The Prometheus exposition, worked out afresh from the state at each scrape, so that no series outlives its object.

mod bounds;
mod deletion;
mod exposition;
mod findings;
mod health;
mod hpa;
mod pdb;
mod problems;
mod replicas;
mod text;

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use prometheus_client::encoding::{DescriptorEncoder, prometheus_text};
use prometheus_client::registry::Registry;

use crate::checks::{Depth, Family};
use crate::engine::Engine;
use crate::model::Time;
use bounds::Shown;
use exposition::Exposition;

/// Writes text format 0.0.4.
pub fn render(engine: &Arc<Engine>, now: Time, out: &mut impl fmt::Write) -> fmt::Result {
    let mut registry = Registry::default();
    registry.register_collector(Box::new(Scrape { engine: engine.clone(), now }));
    prometheus_text::encode(out, &registry)
}

struct Scrape {
    engine: Arc<Engine>,
    now: Time,
}

impl Collector for Scrape {
    fn encode(&self, encoder: DescriptorEncoder<'_>) -> fmt::Result {
        let out = &mut Exposition::new(encoder);
        self.engine.evaluate_in_steps(self.now, Depth::Counted, |mut evaluator| {
            while let Some((family, context, found)) = evaluator.advance() {
                let shown = Shown::of(context.config, found);
                match family {
                    Family::Replicas => replicas::write(out, context, &shown)?,
                    Family::Pdb => pdb::write(out, context, &shown)?,
                    Family::Hpa => hpa::write(out, context)?,
                    Family::Deletion => deletion::write(out, context)?,
                    _ => {}
                }
            }
            let (context, evaluation) = evaluator.finish();
            findings::write(out, &context, &evaluation)?;
            problems::write(out, &context, &evaluation)?;
            let warnings = self.engine.record(&context, &evaluation);
            health::write_configuration(out, self.engine.reload_error().is_none(), warnings)?;
            health::write(out, context.state)
        })
    }
}

impl fmt::Debug for Scrape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scrape").field("now", &self.now).finish_non_exhaustive()
    }
}
