//! What a terminal shows, letter for letter. `KUBEGAP_UPDATE=1` rewrites the transcripts.

use std::path::Path;
use std::{env, fs};

use super::terminal::on_terminal;
use crate::harness::{Run, kubegap};

const NOW: &str = "2027-06-30T09:00:00Z";

#[track_caller]
fn transcript(name: &str, columns: usize, args: &[&str]) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/integration/check/transcripts");
    let mut command = on_terminal(args);
    command.args(["--now", NOW]).current_dir(&folder).env("COLUMNS", columns.to_string()).env("NO_COLOR", "1");
    let screen = command.run().exits(1).stdout.replace("\r\n", "\n");
    let shown = screen.rsplit("\x1b[2K").next().unwrap();

    let file = folder.join(format!("{name}-{columns}.txt"));
    if env::var_os("KUBEGAP_UPDATE").is_some() {
        fs::write(&file, shown).unwrap();
    }
    let held = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    assert!(shown == held, "{} differs; if this is right, run with KUBEGAP_UPDATE=1:\n{shown}", file.display());
    held
}

#[test]
fn the_demo_fits_a_narrow_and_a_wide_terminal() {
    let report = kubegap(&["check", "--demo", "--now", NOW, "-o", "json"]).run().json();
    let steps = report["findings"].as_array().unwrap().iter().flat_map(|finding| finding["steps"].as_array().unwrap());
    let commands: Vec<&str> = steps.filter_map(|step| step["command"].as_str()).flat_map(str::lines).collect();
    for columns in [80, 160] {
        let screen = transcript("demo", columns, &["check", "--demo"]);
        assert!(screen.starts_with("SEVERITY"));
        // Only a command may be wider, since it must stay whole to be pasted.
        let too_wide = screen.lines().filter(|line| line.chars().count() > columns && !commands.contains(&line.trim()));
        assert_eq!(too_wide.collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn a_workload_with_nothing_ready_leads_while_it_is_recent() {
    let args = ["check", "-f", "outage.yaml", "--config", "muted.yaml"];
    for columns in [80, 160] {
        let screen = transcript("outage", columns, &args);
        let first = screen.lines().nth(1).unwrap();
        assert!(first.contains("recent") && first.contains("shop/checkout"), "{screen}");
    }
    assert!(transcript("outage-wide", 160, &[&args[..], &["-o", "wide"]].concat()).contains("moves to the new mesh"));
}
