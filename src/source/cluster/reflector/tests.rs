//! The promises about time, on a paused clock. What each fault does is tested on a real server, in `tests/integration`.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use itertools::Itertools;
use parking_lot::Mutex;

use super::super::target::{Reader, WatchTarget};
use super::super::transport::{ApiResponse, Get, Transport, Verb};
use super::*;
use crate::config::Config;
use crate::kinds::{Builtin, Decoder};
use crate::model::{Coverage, Time};
use crate::update::{Sink, Update};

/// When the scripts' faults begin, in seconds.
const ONSET: u64 = 200;
const HOUR: u64 = 3600;

#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Well,
    /// Open watches break, and new requests get this status.
    Refusing(u16),
    /// Open watches break, and new ones are accepted.
    Flapping,
    /// Open watches break, and new requests are answered once it is well again.
    Starting,
    /// The same, but open watches end properly.
    Restarting,
    /// Every request takes five seconds.
    Slow,
    Silent,
    /// Watches and cached lists are answered as ever. Other reads get this status, or with none they hang.
    CachedOnly(Option<u16>),
    /// A list in one response gets a 504.
    TooSlowForOneResponse,
}

/// A server of a kind to which nothing happens.
#[derive(Clone)]
struct FakeServer {
    start: Instant,
    behaviour_at: Arc<dyn Fn(u64) -> Behaviour + Send + Sync>,
    timeline: Arc<Mutex<Timeline>>,
}

/// Each with its second.
#[derive(Default)]
struct Timeline {
    requests: Vec<u64>,
    probes: Vec<u64>,
    lists: Vec<u64>,
    states: Vec<(u64, Coverage)>,
}

impl FakeServer {
    fn now(&self) -> u64 {
        self.start.elapsed().as_secs()
    }

    fn behaviour(&self) -> Behaviour {
        (self.behaviour_at)(self.now())
    }

    async fn body(self, path: String) -> Result<Frame<Bytes>, RequestError> {
        let Some((_, seconds)) = path.split_once("timeoutSeconds=") else {
            return Ok(Frame::data(r#"{"metadata":{"resourceVersion":"1"},"items":[]}"#.into()));
        };
        let seconds: u64 = seconds.parse().unwrap();
        let keeps_watches = |behaviour| {
            matches!(
                behaviour,
                Behaviour::Well | Behaviour::Slow | Behaviour::CachedOnly(_) | Behaviour::TooSlowForOneResponse
            )
        };
        let trouble = (1..=seconds).find(|ahead| !keeps_watches((self.behaviour_at)(self.now() + ahead)));
        sleep(Duration::from_secs(trouble.unwrap_or(seconds))).await;
        match self.behaviour() {
            Behaviour::Silent => std::future::pending().await,
            Behaviour::Refusing(_) | Behaviour::Flapping | Behaviour::Starting => {
                Err(RequestError::new(Fault::Connection, "reset"))
            }
            _ => Ok(Frame::data(Bytes::new())),
        }
    }
}

impl Transport for FakeServer {
    fn send<'a>(&'a self, get: Get<'a>) -> BoxFuture<'a, Result<ApiResponse, RequestError>> {
        let is_cached_list = get.path.ends_with("resourceVersion=0");
        let needs_etcd = get.verb != Verb::Watch && !is_cached_list;
        match get.verb {
            Verb::Get => self.timeline.lock().probes.push(self.now()),
            Verb::List | Verb::Watch => self.timeline.lock().requests.push(self.now()),
        }
        Box::pin(async move {
            if self.behaviour() == Behaviour::Slow {
                sleep(Duration::from_secs(5)).await;
            }
            while matches!(self.behaviour(), Behaviour::Starting | Behaviour::Restarting) {
                sleep(Duration::from_secs(1)).await;
            }
            match self.behaviour() {
                Behaviour::Silent => std::future::pending().await,
                Behaviour::Refusing(code) => Err(RequestError::refusal(code, "", Duration::ZERO)),
                Behaviour::CachedOnly(None) if needs_etcd => std::future::pending().await,
                Behaviour::CachedOnly(Some(code)) if needs_etcd => Err(RequestError::refusal(code, "", Duration::ZERO)),
                Behaviour::TooSlowForOneResponse if is_cached_list => {
                    Err(RequestError::refusal(504, "", Duration::ZERO))
                }
                _ => {
                    let body = stream::once(self.clone().body(get.path.to_owned()));
                    Ok(ApiResponse::new(StreamBody::new(body).boxed_unsync()))
                }
            }
        })
    }
}

impl Sink for FakeServer {
    fn apply(&self, update: Update, _: Time) {
        let mut timeline = self.timeline.lock();
        match update {
            Update::Coverage { coverage, .. } => timeline.states.push((self.now(), coverage)),
            Update::ListEnded { .. } => timeline.lists.push(self.now()),
            _ => {}
        }
    }
}

/// Ten runs of over an hour, each with other jitter.
async fn timelines(behaviour_at: impl Fn(u64) -> Behaviour + Send + Sync + 'static) -> Vec<Timeline> {
    let (config, behaviour_at) = (Arc::new(Config::default()), Arc::new(behaviour_at));
    let (decoder, target) = (Decoder::new(config.clone()), &WatchTarget::all_of(Builtin::Pod.resource(), &config)[0]);
    let mut timelines = Vec::new();
    for seed in 0..10 {
        fastrand::seed(seed);
        let server = FakeServer { start: Instant::now(), behaviour_at: behaviour_at.clone(), timeline: Arc::default() };
        let reader = &Reader::new(Box::new(server.clone()), decoder.clone(), Arc::default());
        let (mut reflector, feed) = (Reflector::new(), Feed { reader, target, sink: &server });
        let both = async { tokio::join!(reflector.run(feed), etcd_probe::run(reader)) };
        timeout(Duration::from_secs(HOUR + 3 * ONSET), both).await.unwrap_err();
        timelines.push(std::mem::take(&mut *server.timeline.lock()));
    }
    timelines
}

fn lasting(seconds: u64, behaviour: Behaviour) -> impl Fn(u64) -> Behaviour {
    move |now| if (ONSET..ONSET + seconds).contains(&now) { behaviour } else { Behaviour::Well }
}

impl Timeline {
    /// The seconds from the start of an hour's fault to its report, and from its end to the recovery.
    fn delays(&self, lost: Coverage) -> (u64, u64) {
        let changes = self.states.iter().dedup_by(|one, next| one.1 == next.1).collect_vec();
        assert_eq!(changes.iter().map(|change| change.1).collect_vec(), [Coverage::Live, lost, Coverage::Live]);
        (changes[1].0 - ONSET, changes[2].0 - ONSET - HOUR)
    }
}

#[tokio::test(start_paused = true)]
async fn a_quiet_kind_stays_live_on_one_list() {
    for timeline in timelines(|_| Behaviour::Well).await {
        assert_eq!((timeline.states, timeline.lists), (vec![(0, Coverage::Live)], vec![0]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_hour_s_outage_shows_after_a_minute_and_costs_a_few_requests_a_minute() {
    for behaviour in [Behaviour::Refusing(503), Behaviour::Refusing(429), Behaviour::Refusing(401), Behaviour::Flapping]
    {
        let timelines = timelines(lasting(HOUR, behaviour)).await;
        assert!(timelines.iter().map(|timeline| &timeline.requests).all_unique(), "retries have no jitter");
        for timeline in timelines {
            let (reported, recovered) = timeline.delays(Coverage::Stale);
            assert!((59..=61).contains(&reported) && recovered <= 33, "{reported} s, {recovered} s");
            let requests = timeline.requests.iter().filter(|at| (ONSET..ONSET + HOUR).contains(at)).count();
            assert!(requests <= 4 * 60, "{requests} requests");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_link_shows_within_two_minutes() {
    for timeline in timelines(lasting(HOUR, Behaviour::Silent)).await {
        let (reported, recovered) = timeline.delays(Coverage::Stale);
        assert!(reported <= 120 && recovered <= 63, "{reported} s, {recovered} s");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_shows_after_ten_seconds_which_a_starting_server_does_not_need() {
    for timeline in timelines(lasting(HOUR, Behaviour::Refusing(403))).await {
        assert!((10..=11).contains(&timeline.delays(Coverage::Forbidden).0));
    }
    for timeline in timelines(lasting(3, Behaviour::Refusing(403))).await {
        assert_eq!(timeline.states, [(0, Coverage::Live)]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_broken_watch_resumes_unless_the_server_had_time_to_be_restored_unseen() {
    // As behind a load balancer that cuts each connection after half a minute.
    for timeline in timelines(|now| if now % 30 == 0 { Behaviour::Flapping } else { Behaviour::Well }).await {
        assert_eq!((timeline.states, timeline.lists), (vec![(0, Coverage::Live)], vec![0]));
    }
    for (seconds, behaviour) in [
        (100, Behaviour::Flapping),
        (100, Behaviour::Refusing(429)),
        (5, Behaviour::Starting),
        (5, Behaviour::Restarting),
    ] {
        // In the middle of the first watch.
        for timeline in
            timelines(move |now| if (30..30 + seconds).contains(&now) { behaviour } else { Behaviour::Well }).await
        {
            assert!(timeline.lists.last() >= Some(&(30 + seconds)), "lists at {:?}", timeline.lists);
        }
    }
    for timeline in timelines(lasting(HOUR, Behaviour::Slow)).await {
        assert_eq!(timeline.lists, [0]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_without_etcd_shows_within_two_minutes_for_three_requests_a_minute() {
    for status in [None, Some(500), Some(504), Some(429)] {
        for timeline in timelines(lasting(HOUR, Behaviour::CachedOnly(status))).await {
            let (reported, recovered) = timeline.delays(Coverage::Stale);
            assert!((60..=90).contains(&reported) && recovered <= 30, "{reported} s, {recovered} s");
            assert!(timeline.probes.iter().tuple_windows().all(|(one, next)| next - one >= 20));
            assert!(timeline.lists.last() >= Some(&(ONSET + HOUR)), "etcd may have been restored");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn neither_a_short_loss_of_etcd_nor_a_refused_probe_is_blindness() {
    for (seconds, status) in [(45, None), (45, Some(500)), (HOUR, Some(403)), (HOUR, Some(404))] {
        for timeline in timelines(lasting(seconds, Behaviour::CachedOnly(status))).await {
            assert_eq!((timeline.states, timeline.lists), (vec![(0, Coverage::Live)], vec![0]));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_that_is_too_slow_as_one_response_is_read_in_pages() {
    for timeline in timelines(|_| Behaviour::TooSlowForOneResponse).await {
        assert_eq!((timeline.states, timeline.lists), (vec![(0, Coverage::Stale), (0, Coverage::Live)], vec![0]));
    }
}
