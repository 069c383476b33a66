//! Seeded fuzzing of the parsers that read the API server's bytes. `KUBEGAP_FUZZ_ROUNDS` makes it longer.

use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};

use super::super::envelope::{Bookmark, ErrorStatus};
use super::*;
use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::recorded::Recorded;
use crate::kinds::{Builtin, Decoder};
use crate::model::{Coverage, Text, Time};
use crate::update::{Origin, Sink, Update};

const FORMATS: [WireFormat; 2] = [WireFormat::Json, WireFormat::Protobuf];

fn for_each_seed(mut round: impl FnMut(&mut Rng, WireFormat)) {
    let rounds: u64 = std::env::var("KUBEGAP_FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    for (seed, format) in itertools::iproduct!(0..rounds, FORMATS) {
        let run = std::panic::AssertUnwindSafe(|| round(&mut Rng::with_seed(seed), format));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed}, {format:?}");
    }
}

fn field(number: u8, body: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2], unsigned_varint::encode::usize(body.len(), &mut [0; 10]), body].concat()
}

fn wrapped(message: &[u8]) -> Vec<u8> {
    [MAGIC, &field(1, &field(1, b"v1")), &field(2, message), &field(3, b""), &field(4, b"")].concat()
}

/// Of the characters that could mislead a scanner.
fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..8))
        .map(|_| rng.choice(['{', '}', '[', ']', '"', '\\', ',', ':', '\n', 'é', 'a']).unwrap())
        .collect()
}

fn value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 2 } else { 4 }) {
        0 => text(rng).into(),
        1 => rng.i32(..).into(),
        2 => (0..rng.usize(..3)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..3)).map(|_| (text(rng), value(rng, depth - 1))).collect(),
    }
}

fn objects(rng: &mut Rng, format: WireFormat) -> Vec<Vec<u8>> {
    let count = rng.usize(..5);
    let mut object = || match format {
        WireFormat::Json => json!({ text(rng): value(rng, 3) }).to_string().into_bytes(),
        WireFormat::Protobuf => (0..rng.usize(..300)).map(|_| rng.u8(..)).collect(),
    };
    (0..count).map(|_| object()).collect()
}

fn list_of(objects: &[Vec<u8>], token: &str, rng: &mut Rng, format: WireFormat) -> Vec<u8> {
    if format == WireFormat::Protobuf {
        let meta = field(1, &[field(2, b"7"), field(3, token.as_bytes())].concat());
        return wrapped(&objects.iter().fold(meta, |list, object| [list, field(2, object)].concat()));
    }
    // Custom resources have their keys sorted, and so their items first.
    let mut members = [
        format!(r#""metadata":{}"#, json!({ "resourceVersion": "7", "continue": token })).into_bytes(),
        [br#""items": [ "#, &*objects.join(&b",\n"[..]), b"]"].concat(),
        format!(r#""kind":{}"#, json!(text(rng))).into_bytes(),
    ];
    rng.shuffle(&mut members);
    [b"{", &*members.join(&b','), b"}"].concat()
}

fn watch_of(objects: &[Vec<u8>], format: WireFormat) -> Vec<u8> {
    let event = |object: &Vec<u8>| match format {
        WireFormat::Json => [br#"{"type":"ADDED","object":"#, &**object, b"}\n"].concat(),
        WireFormat::Protobuf => {
            let frame = [field(1, b"ADDED"), field(2, &field(1, &wrapped(object)))].concat();
            [&(frame.len() as u32).to_be_bytes(), &*frame].concat()
        }
    };
    objects.iter().flat_map(event).collect()
}

fn chunks<'a>(mut bytes: &'a [u8], rng: &mut Rng) -> Vec<&'a [u8]> {
    let longest = rng.choice([1, 7, 100, 10_000]).unwrap();
    std::iter::from_fn(|| (!bytes.is_empty()).then(|| bytes.split_off(..rng.usize(..=longest).min(bytes.len())))?)
        .collect()
}

fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = (start + rng.choice([0, 1, 1, 1, 9]).unwrap()).min(bytes.len());
        let replacement = match rng.u8(..5) {
            0 => Vec::new(),
            1 => text(rng).into_bytes(),
            // The largest length or count that a varint holds.
            2 => [vec![0xff; rng.usize(..=9)], vec![1]].concat(),
            _ => vec![rng.u8(..)],
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// The items and the continue token, if it is a whole list.
fn read_list(body: &[u8], rng: &mut Rng, format: WireFormat) -> Option<(Vec<Vec<u8>>, String)> {
    let (mut items, mut read) = (ListItems::new(format), Vec::new());
    for chunk in chunks(body, rng) {
        items.feed(chunk, |item| read.push(item.to_vec())).ok()?;
    }
    Some((read, items.finish().ok()?.r#continue))
}

/// The objects that were delivered, and whether the stream ended well.
fn read_watch(body: &[u8], rng: &mut Rng, format: WireFormat) -> (Vec<Vec<u8>>, bool) {
    let (mut events, mut read) = (WatchEvents::new(format), Vec::new());
    let mut deliver = |frame: &[u8]| {
        let (_, object) = format.event(frame).ok_or_else(not_a_list)?;
        format.parse::<Bookmark>(object);
        format.parse::<ErrorStatus>(object).map(|status| status.failure());
        read.push(object.to_vec());
        Ok(())
    };
    let fed = chunks(body, rng).into_iter().try_for_each(|chunk| events.feed(chunk, &mut deliver));
    (read, fed.and_then(|()| events.finish()).is_ok())
}

#[test]
fn a_body_gives_its_objects_however_it_is_cut_into_chunks() {
    for_each_seed(|rng, format| {
        let (objects, token) = (objects(rng, format), text(rng));
        assert_eq!(read_watch(&watch_of(&objects, format), rng, format), (objects.clone(), true));
        assert_eq!(read_list(&list_of(&objects, &token, rng, format), rng, format), Some((objects, token)));
    });
}

#[test]
fn a_body_that_ends_early_never_passes_for_one_with_fewer_objects() {
    for_each_seed(|rng, format| {
        let objects = objects(rng, format);
        let list = list_of(&objects, "next", rng, format);
        let read = read_list(&list[..rng.usize(..list.len())], rng, format);
        assert!(read.is_none_or(|read| read == (objects.clone(), "next".into())));

        let watch = watch_of(&objects, format);
        let end = rng.usize(..=watch.len());
        let (read, ended_well) = read_watch(&watch[..end], rng, format);
        assert!(objects.starts_with(&read));
        assert_eq!(ended_well, watch_of(&read, format).len() == end);
    });
}

#[test]
fn a_damaged_body_is_read_alike_in_any_chunks_and_as_a_real_parser_reads_it() {
    for_each_seed(|rng, format| {
        let objects = objects(rng, format);
        let watch = mutated(&watch_of(&objects, format), rng);
        assert_eq!(read_watch(&watch, rng, format), read_watch(&watch, rng, format));

        let list = mutated(&list_of(&objects, "", rng, format), rng);
        let read = read_list(&list, rng, format);
        assert_eq!(read, read_list(&list, rng, format));
        if let (Some((items, _)), Ok(parsed)) = (read, serde_json::from_slice::<Value>(&list)) {
            let items: Vec<Value> = items.iter().map(|item| serde_json::from_slice(item).unwrap()).collect();
            assert_eq!(parsed.get("items"), Some(&items.into()));
        }
    });
}

#[test]
fn no_damaged_object_fails_a_scrape() {
    let (config, recorded) = (Arc::new(Config::default()), Recorded::all());
    let (decoder, engine) = (Decoder::new(config.clone()), Arc::new(Engine::for_serving(config)));
    let send = |update| engine.apply(update, Time::now());
    for kind in Builtin::ALL.iter().map(|builtin| builtin.kind().clone()) {
        send(Update::Coverage { kind, scope: Text::EMPTY, coverage: Coverage::Live, cause: Text::EMPTY });
    }
    let mut decoded = 0;
    for_each_seed(|rng, format| {
        let Recorded { resource, json, protobuf } = rng.choice(&recorded).unwrap();
        let resource = resource.kind.builtin().unwrap().resource();
        let mut bytes = if format == WireFormat::Json { json } else { protobuf }.clone();
        // Most changes of length spoil a message at once, and so reach nothing behind the decoder.
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..);
        let bytes = if rng.bool() { mutated(&bytes, rng) } else { bytes };
        let Ok(damaged) = decoder.decode(resource, format.payload(&bytes)) else { return };
        decoded += usize::from(damaged.error.is_none());
        let reference = damaged.object.reference();
        send(Update::Put(damaged.object, Origin::Watch));
        crate::metrics::render(&engine, Time::now(), &mut String::new()).unwrap();
        send(Update::Remove(reference));
        send(Update::Put(decoder.decode(resource, WireFormat::Json.payload(json)).unwrap().object, Origin::Watch));
    });
    assert!(decoded > 0);
}

#[test]
fn only_the_member_named_items_holds_a_list_s_objects() {
    let read = |members: &str| {
        let body = format!(r#"{{"metadata":{{"resourceVersion":"7"}}{members}}}"#);
        read_list(body.as_bytes(), &mut Rng::with_seed(0), WireFormat::Json).map(|(items, _)| items.len())
    };
    assert_eq!([r#","items" : [{}]"#, r#","items":[],"rows":[{}]"#, r#","items":null"#].map(read), [1, 0, 0].map(Some));
    assert_eq!(["", r#","rows":[{}]"#, r#","items":[7]"#, r#","items":7"#].map(read), [None; 4]);
}

#[test]
fn a_frame_past_the_limit_is_refused_from_its_length_or_at_the_limit() {
    assert!(WatchEvents::new(WireFormat::Protobuf).feed(&[0xff; 4], |_| Ok(())).is_err());
    let (mut events, mebibyte) = (WatchEvents::new(WireFormat::Json), vec![b'a'; 1 << 20]);
    assert_eq!((0..40).position(|_| events.feed(&mebibyte, |_| Ok(())).is_err()), Some(32));
}
