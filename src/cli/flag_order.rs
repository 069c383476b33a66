//! Lets a subcommand's flags stand before it, as kubectl's may: `kubegap --context prod -n shop check`.
//!
//! clap's global flags would be offered by every subcommand, and would lose the values on one side of it.

use std::ffi::OsString;

use clap::{Arg, Command};

/// Moves the subcommand to the front. Arguments in which none is found are left for clap to explain.
pub fn subcommand_first(mut arguments: Vec<OsString>, root: &Command) -> Vec<OsString> {
    let mut start = 1;
    while let Some(flag) = arguments.get(start).map(|word| word.to_string_lossy()).filter(|word| word.starts_with('-'))
    {
        if matches!(&*flag, "--" | "-V" | "--version") {
            return arguments;
        }
        start += 1 + usize::from(is_followed_by_value(&flag, root));
    }
    let (mut command, mut end) = (root, start);
    while let Some(subcommand) = arguments.get(end).and_then(|word| command.find_subcommand(word)) {
        (command, end) = (subcommand, end + 1);
    }
    if end > start {
        arguments[1..end].rotate_right(end - start);
    }
    arguments
}

fn is_followed_by_value(flag: &str, root: &Command) -> bool {
    match flag.strip_prefix("--") {
        Some(long) => takes_value(root, &|argument| argument.get_long() == Some(long)),
        // In `-An shop` the value is the next word, and in `-nshop` the rest of this one.
        None => {
            let mut letters = flag.chars().skip(1);
            letters.any(|letter| takes_value(root, &|argument| argument.get_short() == Some(letter)))
                && letters.next().is_none()
        }
    }
}

fn takes_value(command: &Command, is_it: &dyn Fn(&Arg) -> bool) -> bool {
    command.get_arguments().any(|argument| is_it(argument) && argument.get_action().takes_values())
        || command.get_subcommands().any(|subcommand| takes_value(subcommand, is_it))
}

#[cfg(test)]
mod tests {
    use clap::ArgAction;

    use super::*;

    #[test]
    fn flags_and_their_values_move_behind_the_subcommand() {
        let flags = [Arg::new("n").short('n').long("namespace"), Arg::new("A").short('A').action(ArgAction::SetTrue)];
        let generate = Command::new("generate").subcommand(Command::new("rbac"));
        let root = Command::new("kubegap").subcommands([Command::new("check").args(flags), generate]);
        let words = |line: &str| ["kubegap"].into_iter().chain(line.split_whitespace()).map(OsString::from).collect();
        for (typed, read) in [
            ("-n shop check -A", "check -n shop -A"),
            ("--namespace check check", "check --namespace check"),
            ("--namespace=shop -A check", "check --namespace=shop -A"),
            ("-An check -nshop check", "check -An check -nshop"),
            ("-n shop generate rbac", "generate rbac -n shop"),
        ] {
            assert_eq!(subcommand_first(words(typed), &root), words(read));
        }
        for unchanged in ["", "check -n shop", "-n", "-n check", "-A chekc", "--version check", "help check"] {
            assert_eq!(subcommand_first(words(unchanged), &root), words(unchanged));
        }
    }
}
