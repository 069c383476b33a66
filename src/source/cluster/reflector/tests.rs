//! The promises about time, on a paused clock. What each fault does is tested on a real server, in `tests/integration`.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use itertools::Itertools;
use parking_lot::Mutex;

use super::super::target::{Reader, Target};
use super::super::transport::{Response, Transport};
use super::*;
use crate::config::Config;
use crate::kinds::{Builtin, Decoder};
use crate::model::{Coverage, Time};
use crate::update::{Sink, Update};

/// When the scripts' faults begin, in seconds.
const ONSET: u64 = 200;
const HOUR: u64 = 3600;

#[derive(Clone, Copy, PartialEq)]
enum Mood {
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
}

/// A server of a kind to which nothing happens.
#[derive(Clone)]
struct Server {
    start: Instant,
    mood_at: Arc<dyn Fn(u64) -> Mood + Send + Sync>,
    story: Arc<Mutex<Story>>,
}

/// Each with its second.
#[derive(Default)]
struct Story {
    requests: Vec<u64>,
    lists: Vec<u64>,
    states: Vec<(u64, Coverage)>,
}

impl Server {
    fn now(&self) -> u64 {
        self.start.elapsed().as_secs()
    }

    fn mood(&self) -> Mood {
        (self.mood_at)(self.now())
    }

    async fn body(self, path: String) -> Result<Frame<Bytes>, Failure> {
        let Some((_, seconds)) = path.split_once("timeoutSeconds=") else {
            return Ok(Frame::data(r#"{"metadata":{"resourceVersion":"1"},"items":[]}"#.into()));
        };
        let seconds: u64 = seconds.parse().unwrap();
        let trouble =
            (1..=seconds).find(|ahead| !matches!((self.mood_at)(self.now() + ahead), Mood::Well | Mood::Slow));
        sleep(Duration::from_secs(trouble.unwrap_or(seconds))).await;
        match self.mood() {
            Mood::Well | Mood::Slow | Mood::Restarting => Ok(Frame::data(Bytes::new())),
            Mood::Silent => std::future::pending().await,
            Mood::Refusing(_) | Mood::Flapping | Mood::Starting => Err(Failure::new(Fault::Connection, "reset")),
        }
    }
}

impl Transport for Server {
    fn get<'a>(&'a self, path: &'a str, _: &'static str) -> BoxFuture<'a, Result<Response, Failure>> {
        self.story.lock().requests.push(self.now());
        Box::pin(async move {
            if self.mood() == Mood::Slow {
                sleep(Duration::from_secs(5)).await;
            }
            while matches!(self.mood(), Mood::Starting | Mood::Restarting) {
                sleep(Duration::from_secs(1)).await;
            }
            match self.mood() {
                Mood::Silent => std::future::pending().await,
                Mood::Refusing(code) => Err(Failure::refusal(code, "", Duration::ZERO)),
                _ => {
                    let body = stream::once(self.clone().body(path.to_owned()));
                    Ok(Response::new(StreamBody::new(body).boxed_unsync()))
                }
            }
        })
    }
}

impl Sink for Server {
    fn apply(&self, update: Update, _: Time) {
        let mut story = self.story.lock();
        match update {
            Update::Coverage { coverage, .. } => story.states.push((self.now(), coverage)),
            Update::ListEnded { .. } => story.lists.push(self.now()),
            _ => {}
        }
    }
}

/// Ten runs of over an hour, each with other jitter.
async fn stories(mood_at: impl Fn(u64) -> Mood + Send + Sync + 'static) -> Vec<Story> {
    let (config, mood_at) = (Arc::new(Config::default()), Arc::new(mood_at));
    let (decoder, target) = (Decoder::new(config.clone()), &Target::all_of(Builtin::Pod.resource(), &config)[0]);
    let mut stories = Vec::new();
    for seed in 0..10 {
        fastrand::seed(seed);
        let server = Server { start: Instant::now(), mood_at: mood_at.clone(), story: Arc::default() };
        let reader = &Reader { transport: Box::new(server.clone()), decoder: decoder.clone(), pace: Arc::default() };
        let (mut reflector, feed) = (Reflector::new(), Feed { reader, target, sink: &server });
        timeout(Duration::from_secs(HOUR + 3 * ONSET), reflector.run(feed)).await.unwrap_err();
        stories.push(std::mem::take(&mut *server.story.lock()));
    }
    stories
}

fn lasting(seconds: u64, mood: Mood) -> impl Fn(u64) -> Mood {
    move |now| if (ONSET..ONSET + seconds).contains(&now) { mood } else { Mood::Well }
}

impl Story {
    /// The seconds from the start of an hour's fault to its report, and from its end to the recovery.
    fn delays(&self, lost: Coverage) -> (u64, u64) {
        let changes = self.states.iter().dedup_by(|one, next| one.1 == next.1).collect_vec();
        assert_eq!(changes.iter().map(|change| change.1).collect_vec(), [Coverage::Live, lost, Coverage::Live]);
        (changes[1].0 - ONSET, changes[2].0 - ONSET - HOUR)
    }
}

#[tokio::test(start_paused = true)]
async fn a_quiet_kind_stays_live_on_one_list() {
    for story in stories(|_| Mood::Well).await {
        assert_eq!((story.states, story.lists), (vec![(0, Coverage::Live)], vec![0]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_hour_s_outage_shows_after_a_minute_and_costs_a_few_requests_a_minute() {
    for mood in [Mood::Refusing(503), Mood::Refusing(429), Mood::Refusing(401), Mood::Flapping] {
        let stories = stories(lasting(HOUR, mood)).await;
        assert!(stories.iter().map(|story| &story.requests).all_unique(), "retries have no jitter");
        for story in stories {
            let (reported, recovered) = story.delays(Coverage::Stale);
            assert!((59..=61).contains(&reported) && recovered <= 33, "{reported} s, {recovered} s");
            let requests = story.requests.iter().filter(|at| (ONSET..ONSET + HOUR).contains(at)).count();
            assert!(requests <= 4 * 60, "{requests} requests");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_link_shows_within_two_minutes() {
    for story in stories(lasting(HOUR, Mood::Silent)).await {
        let (reported, recovered) = story.delays(Coverage::Stale);
        assert!(reported <= 120 && recovered <= 63, "{reported} s, {recovered} s");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_shows_after_ten_seconds_which_a_starting_server_does_not_need() {
    for story in stories(lasting(HOUR, Mood::Refusing(403))).await {
        assert!((10..=11).contains(&story.delays(Coverage::Forbidden).0));
    }
    for story in stories(lasting(3, Mood::Refusing(403))).await {
        assert_eq!(story.states, [(0, Coverage::Live)]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_broken_watch_resumes_unless_the_server_had_time_to_be_restored_unseen() {
    // As behind a load balancer that cuts each connection after half a minute.
    for story in stories(|now| if now % 30 == 0 { Mood::Flapping } else { Mood::Well }).await {
        assert_eq!((story.states, story.lists), (vec![(0, Coverage::Live)], vec![0]));
    }
    for (seconds, mood) in
        [(100, Mood::Flapping), (100, Mood::Refusing(429)), (5, Mood::Starting), (5, Mood::Restarting)]
    {
        // In the middle of the first watch.
        for story in stories(move |now| if (30..30 + seconds).contains(&now) { mood } else { Mood::Well }).await {
            assert!(story.lists.last() >= Some(&(30 + seconds)), "lists at {:?}", story.lists);
        }
    }
    for story in stories(lasting(HOUR, Mood::Slow)).await {
        assert_eq!(story.lists, [0]);
    }
}
