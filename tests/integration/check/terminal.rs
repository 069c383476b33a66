//! What a person at a terminal gets: colour, progress, help and completions.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use tempfile::TempDir;

use super::{faulty_manifests, piped};
use crate::harness::{Cluster, Run, isolated, kubegap, tool};

const ESCAPE: char = '\x1b';
const CLEAR_LINE: &str = "\x1b[2K";

pub fn on_terminal(args: &[&str]) -> Command {
    let mut command = tool("python");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/integration/check/terminal.py"));
    command.arg(env!("CARGO_BIN_EXE_kubegap")).args(args).envs([("TERM", "xterm"), ("COLUMNS", "80")]);
    command
}

#[test]
fn a_terminal_gets_colour_and_wrapped_sentences_and_a_pipe_gets_neither() {
    let coloured = on_terminal(&["check", "--demo"]).run().exits(1).stdout;
    assert!(coloured.contains("\x1b[33mwarning"), "{coloured:?}");
    let plain = on_terminal(&["check", "--demo"]).env("NO_COLOR", "1").run().exits(1).stdout;
    let pipe = kubegap(&["check", "--demo"]).env("TERM", "xterm").run().exits(1);
    assert!(!plain.contains(ESCAPE) && !pipe.stdout.contains(ESCAPE) && pipe.stderr.is_empty(), "{plain:?} {pipe:?}");

    let (plain, piped) = (plain.lines().count(), pipe.stdout.lines().count());
    assert!(piped < plain, "a pipe gets each sentence on one line: {pipe:?}");
}

#[test]
fn progress_shows_on_a_terminal_and_is_gone_before_the_result() {
    let (cluster, folder) = (Cluster::shared(), TempDir::new().unwrap());
    let namespace = cluster.namespace("progress");
    fs::write(folder.path().join("web.yaml"), faulty_manifests("web")).unwrap();
    for (source, progress) in [(["-n", &namespace.name], "Reading the cluster"), (["-f", "web.yaml"], "Reading files")]
    {
        let mut check = on_terminal(&["check"]);
        let screen = check.args(source).env("KUBECONFIG", cluster.kubeconfig()).current_dir(folder.path()).run().stdout;
        let (before, result) = screen.rsplit_once(CLEAR_LINE).unwrap_or_else(|| panic!("{screen:?}"));
        assert!(before.contains(progress) && result.contains("Ran ") && !result.contains(progress), "{screen:?}");

        let piped = cluster.kubegap(&["check"]).args(source).env("TERM", "xterm").current_dir(folder.path()).run();
        assert_eq!(piped.stderr, "");
    }
}

#[test]
fn reading_stdin_from_a_terminal_is_refused_instead_of_hanging() {
    assert!(on_terminal(&["check", "-f", "-"]).run().exits(2).stdout.contains("-f - reads a pipe"));
}

#[test]
fn control_characters_from_a_file_are_never_written() {
    let manifests = faulty_manifests("web").replace("name: web", r#"name: "web\e]0;title\a\x9b2J\u202e\r""#);
    let sourced = format!("# Source: \u{202e}chart.yaml\n{manifests}");
    let is_clean = |text: &str| !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}');
    let style = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for format in ["table", "wide", "json", "yaml", "sarif", "mutes"] {
        // With colour forced, nothing is stripped on the way out.
        let mut check = kubegap(&["check", "-f", "-", "-o", format]);
        let output = check.env("CLICOLOR_FORCE", "1").run_with_stdin(&sourced).exits(1);
        let unstyled = style.replace_all(&output.stdout, "");
        assert!(unstyled.contains("title") && is_clean(&unstyled), "{output:?}");
    }
    let repeated = format!("{manifests}---\n{manifests}");
    for input in [manifests.replace("replicas: 2", "replicas: two"), "\x1b]0;title\x07".into(), repeated] {
        let stderr = piped(input, &[]).stderr;
        assert!(stderr.starts_with("kubegap: ") && is_clean(&stderr), "{stderr:?}");
    }
}

#[test]
fn every_example_in_the_help_is_accepted() {
    let (help, folder) = (kubegap(&["check", "--help"]).run().exits(0).stdout, TempDir::new().unwrap());
    fs::create_dir(folder.path().join("deploy")).unwrap();
    for file in ["deploy/web.yaml", "dump.json"] {
        fs::write(folder.path().join(file), faulty_manifests("web")).unwrap();
    }
    let examples = help.split_once("Examples:").unwrap().1.lines().filter_map(|line| line.split_once("kubegap check"));
    let examples = examples.map(|(_, rest)| rest.split("  ").next().unwrap().split('>').next().unwrap()).collect_vec();
    assert!(examples.len() >= 5, "{help}");
    for flags in examples {
        let mut check = kubegap(&["check"]);
        let output =
            check.args(flags.split_whitespace()).current_dir(folder.path()).run_with_stdin(faulty_manifests("web"));
        assert!(
            output.code == 1
                || output.stderr.contains("no cluster is configured")
                || output.stderr.contains("needs a kubeconfig"),
            "{flags}: {output:?}"
        );
    }
    let typo = kubegap(&["check", "--only", "pdb-never-allow"]).run().exits(2).stderr;
    assert!(typo.contains("a similar value exists: 'pdb-never-allows'"), "{typo}");
}

#[test]
fn bash_completes_commands_flags_and_checks() {
    let script = kubegap(&["completions", "bash"]).run().exits(0).stdout;
    for (typed, offered) in [("ch", "check"), ("check --fa", "--fail-on"), ("check --only orph", "orphaned")] {
        let ask = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _kubegap kubegap "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"; echo "${COMPREPLY[@]}""#;
        let answer =
            isolated(Path::new("bash")).run_with_stdin(format!("{script}\nCOMP_WORDS=(kubegap {typed})\n{ask}\n"));
        assert_eq!(answer.exits(0).stdout.trim(), offered);
    }
    for shell in ["zsh", "fish", "powershell"] {
        assert!(kubegap(&["completions", shell]).run().exits(0).stdout.contains("fail-on"), "{shell}");
    }
}
