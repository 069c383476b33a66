//! `kubegap completions`: clap's script for a shell, and the names that only the kubeconfig or the cluster knows.

use clap::Parser;
use clap_complete::Shell;
use itertools::Itertools;

use super::source::Source;
use super::{Exit, print};
use crate::model::printable;

/// It reads the line itself, since bash ends a word at a colon, and the name of an EKS context is full of them.
const BASH: &str = r#"
_kubegap_names() {
    local line=${COMP_LINE:0:COMP_POINT} words name
    line=${line//=/ }
    local typed=${line##* }
    read -ra words <<< "${line% *}"
    local flag=${words[*]: -1}
    case $flag in
        -n | --namespace | --context)
            COMPREPLY=()
            while IFS= read -r name; do
                [[ $name == "$typed"* ]] && COMPREPLY+=("$(printf %q "${name#"${typed%"$2"}"}")")
            done < <("$1" completions bash --names-for="$flag" -- "${words[@]/#\~/$HOME}" 2>/dev/null)
            ;;
        *) _kubegap "$@" ;;
    esac
}
complete -F _kubegap_names -o bashdefault -o default kubegap
"#;

/// Goes before clap's function, whose values for these flags are pointed at it.
const ZSH: &str = r#"
_kubegap_names() {
    local -a names
    names=(${(f)"$(kubegap completions zsh --names-for="$1" -- ${(Q)${(z)LBUFFER}} 2>/dev/null)"})
    compadd -a names
}
"#;

const FISH: &str = "
complete -c kubegap -s n -l namespace -x -a '(kubegap completions fish --names-for=-n -- (commandline -opc) 2>/dev/null)'
complete -c kubegap -l context -x -a '(kubegap completions fish --names-for=--context -- (commandline -opc) 2>/dev/null)'
";

#[derive(clap::Args)]
#[group(skip)]
pub struct CompletionsArgs {
    shell: Shell,
    /// For the script itself: print the values of this flag
    #[arg(long, hide = true, allow_hyphen_values = true)]
    names_for: Option<String>,
    /// For the script itself: the command so far
    #[arg(hide = true, last = true)]
    typed: Vec<String>,
}

/// The flags of the command so far that say where the names are.
#[derive(Parser)]
struct Typed {
    #[command(flatten)]
    source: Source,
}

impl CompletionsArgs {
    pub(super) fn run(self, mut command: clap::Command) -> anyhow::Result<Exit> {
        let text = match self.names_for.as_deref() {
            Some("--context") => lines(self.source(&["--kubeconfig"])?.context_names()?),
            Some(_) => lines(self.source(&["--kubeconfig", "--context", "--as"])?.namespace_names()?),
            None => {
                let mut script = Vec::new();
                clap_complete::generate(self.shell, &mut command, "kubegap", &mut script);
                self.with_names(&String::from_utf8(script)?)
            }
        };
        print(&text).map(|()| Exit::Clean)
    }

    fn with_names(&self, script: &str) -> String {
        match self.shell {
            Shell::Bash => format!("{script}{BASH}"),
            Shell::Fish => format!("{script}{FISH}"),
            Shell::Zsh => {
                let script = script.replace(":NAMESPACE:_default", ":NAMESPACE:{_kubegap_names -n}");
                let script = script.replace(":CONTEXT:_default", ":CONTEXT:{_kubegap_names --context}");
                script.replacen('\n', &format!("\n{ZSH}"), 1)
            }
            _ => script.to_owned(),
        }
    }

    /// The source that the last of each of these flags names.
    fn source(&self, flags: &[&str]) -> anyhow::Result<Source> {
        let words = self.typed.iter().flat_map(|word| word.splitn(2, '=')).filter(|word| !word.is_empty());
        let pairs = words.tuple_windows::<(_, _)>().collect_vec();
        let given = flags.iter().filter_map(|flag| pairs.iter().rfind(|(word, _)| word == flag));
        let given = given.map(|(flag, value)| format!("{flag}={value}"));
        Ok(Typed::try_parse_from(["kubegap".to_owned()].into_iter().chain(given))?.source)
    }
}

fn lines(names: Vec<String>) -> String {
    names.iter().map(|name| printable(name) + "\n").join("")
}
