//! Seeded random input. A failure prints its seed.

use fastrand::Rng;

use super::*;

const PIECES: &[&str] = &[
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    ": ",
    "- ",
    "\n",
    "\n  ",
    "\n---\n",
    "#",
    "&a ",
    "*a",
    "<<: ",
    "? ",
    "|\n",
    "{{",
    "!!str ",
    "\"items\":[",
    "items:\n- ",
    "null",
    "no",
    "-1",
    "1e999",
    "99999999999",
    "é",
    "\x1b[2J",
    "\u{feff}",
    "\t",
    "\r",
];

fn samples() -> [String; 4] {
    [MANIFESTS.into(), yaml_of(&list(values())), format!("{:#}", list(values())), values().iter().join("\n")]
}

fn random_text(rng: &mut Rng) -> String {
    (0..rng.usize(..6)).map(|_| *rng.choice(PIECES).unwrap()).collect()
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    let samples = samples();
    let mut refused = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let mut file = rng.choice(&samples).unwrap().clone().into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..file.len());
            let (end, insert) = ((at + rng.usize(..8)).min(file.len()), random_text(&mut rng));
            file.splice(at..end, insert.bytes());
        }
        let read = std::panic::catch_unwind(|| read(&file).map(drop).map_err(|error| error.to_string()));
        if let Err(error) = read.unwrap_or_else(|_| panic!("seed {seed}")) {
            assert!(error.starts_with("f: ") && error.len() < 1000, "seed {seed}: {error}");
            refused += 1;
        }
    }
    assert!((1000..2900).contains(&refused), "the damage must be neither harmless nor always fatal: {refused}");
}

#[test]
fn any_text_survives_both_formats_and_any_buffer_size() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let labels = (0..3).map(|_| random_text(&mut rng)).collect_vec();
        let pod = |(n, label): (usize, &String)| json!({"a": label, "apiVersion": "v1", "kind": "Pod", "metadata": {"name": n.to_string(), "labels": {"l": label}}});
        let dump = list(labels.iter().enumerate().map(pod).collect_vec());
        let json = format!("{dump:#}");
        let in_pieces = read_with(|objects| {
            let mut input = BufReader::with_capacity(rng.usize(1..12), json.as_bytes());
            json::read(&mut input, 1, &mut Documents::new(objects, "f", FileOrigin::Named))
                .map(drop)
                .map_err(|error| error.in_file("f"))
        });
        for read in [in_pieces, read(serde_yaml::to_string(&dump).unwrap())] {
            let (pods, _) = read.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(
                pods.iter().map(|pod| pod.labels.get("l").unwrap().to_string()).collect_vec(),
                labels,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_list_that_is_read_in_batches_gives_what_the_streaming_reader_gives() {
    let dump = yaml_of(&list([values(), values(), values()].concat()));
    let (header, items) = dump.split_once("items:\n").unwrap();
    let (items, footer) = items.rsplit_once("kind: List").unwrap();
    let indented = format!("{header}items:\n{}kind: List{footer}", textwrap::indent(items, "  "));
    let samples = [dump.replace('\n', "\r\n"), indented, dump];
    let (mut whole, mut differences) = (0, Vec::new());
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut file = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.usize(..3) {
            let at = file.floor_char_boundary(rng.usize(..file.len()));
            let at = if rng.bool() { at } else { file[..at].rfind('\n').map_or(0, |newline| newline + 1) };
            file.insert_str(at, rng.choice(PIECES).unwrap());
        }
        let [batched, streamed] = [file.as_bytes(), &[]].map(|start| {
            let read = read_with(|objects| {
                let mut documents = Documents::new(objects, "f", FileOrigin::Named);
                yaml_dump::read(start, &mut file.as_bytes(), 1, &mut documents).map_err(|error| error.in_file("f"))
            });
            read.map_err(|error| error.to_string())
        });
        whole += usize::from(streamed.is_ok());
        if batched != streamed {
            differences.push(format!("seed {seed}: {:?}, not {:?}", batched.err(), streamed.err()));
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
    assert!((100..380).contains(&whole), "{whole}");
}
