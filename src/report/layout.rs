//! How sentences, evidence and steps are laid out in a terminal, for every command that gives advice.

use anstyle::Style;
use itertools::Itertools;

use super::style::{COMMAND, DIM, PLAIN, WARN, paint, safe};
use super::summary::quotations;
use crate::advice::{Step, quoted};
use crate::finding::Finding;
use crate::model::{ObjectRef, Text};

/// Longer lines of prose are hard to read, however wide the terminal.
const MOST_COLUMNS: usize = 120;
/// Where a field's text begins.
const MARGIN: &str = "         ";
/// The programs whose commands reach a cluster, with the flag that chooses it.
const CONTEXT_FLAGS: [(&str, &str); 6] = [
    ("kubectl ", "--context"),
    ("helm ", "--kube-context"),
    ("kubegap why ", "--context"),
    ("kubegap check ", "--context"),
    ("kubegap can-drain ", "--context"),
    ("kubegap generate rbac ", "--context"),
];

/// Each method gives whole lines, with no line break at their end.
#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    /// `None` for a pipe, where each sentence is a single line, as `grep` likes it.
    pub width: Option<usize>,
    /// The context that the user named. A pasted command would otherwise act on the current one.
    pub context: Option<&'a str>,
}

impl Layout<'_> {
    /// `first` goes before the first line, and as many spaces before the others.
    pub fn paragraph(&self, first: &str, style: Style, text: &str) -> String {
        self.wrapped(first, &" ".repeat(width_of(first)), style, text)
    }

    /// `  What   text`. A label has at most five letters.
    pub fn field(&self, label: &str, text: &str) -> String {
        self.paragraph(&labelled(label), PLAIN, text)
    }

    /// An entry of a list.
    pub fn item(&self, text: &str) -> String {
        self.wrapped("  ", "    ", PLAIN, text)
    }

    /// What is wrong, the way from the symptom to the root, and what the objects on that way say.
    pub fn diagnosis(&self, finding: &Finding, symptom: &Finding) -> Vec<String> {
        let mut lines = vec![self.field("What", &finding.advice.what)];
        let mut quotations = quotations(&[finding, symptom]);
        for (index, link) in symptom.chain.iter().enumerate().filter(|_| symptom.chain.len() > 1) {
            let first = if index == 0 { labelled("Chain") } else { format!("{MARGIN}→ ") };
            // The finding's own headline has been read by now.
            let headline = if link.object == finding.object { "" } else { link.headline.as_str() };
            lines.push(self.paragraph(&first, PLAIN, format!("{} {headline}", link.object).trim_end()));
            let margin = " ".repeat(width_of(&first));
            lines.extend(self.quoted(&margin, quotations.shift_remove(&link.object).unwrap_or_default()));
        }
        lines.extend(quotations.into_iter().flat_map(|(object, texts)| self.evidence(object, texts)));
        lines
    }

    pub fn evidence<'t>(&self, object: &ObjectRef, texts: impl IntoIterator<Item = &'t Text>) -> Vec<String> {
        [vec![self.field("Seen", &format!("on {object}:"))], self.quoted(MARGIN, texts)].concat()
    }

    /// Every line of a quotation is behind a rail, so that none can pass for a command of kubegap's.
    pub fn quoted<'t>(&self, margin: &str, texts: impl IntoIterator<Item = &'t Text>) -> Vec<String> {
        let rail = format!("{margin}{} ", paint(DIM, "│"));
        texts.into_iter().map(|text| self.wrapped(&rail, &rail, PLAIN, text)).collect()
    }

    /// A risk comes before its command, and a command is never wrapped, so that it can be pasted.
    pub fn steps(&self, steps: &[Step]) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let number = if steps.len() > 1 { format!("{}. ", index + 1) } else { String::new() };
            let margin = format!("{MARGIN}{}", " ".repeat(number.len()));
            lines.push(self.paragraph(&(labelled(if index == 0 { "Fix" } else { "" }) + &number), PLAIN, &step.text));
            let risk = format!("{margin}{} ", paint(WARN, "Risk:"));
            lines.extend(step.risk.iter().map(|text| self.wrapped(&risk, &margin, PLAIN, text)));
            lines.extend(step.command.iter().flat_map(|command| self.command(&format!("{margin}  "), command)));
        }
        lines
    }

    pub fn command(&self, margin: &str, command: &str) -> Vec<String> {
        let line = |line| format!("{margin}{}", paint(COMMAND, in_context(line, self.context)));
        command.lines().map(line).collect()
    }

    fn wrapped(&self, first: &str, margin: &str, style: Style, text: &str) -> String {
        let text = safe(text);
        let Some(width) = self.width else { return format!("{first}{}", paint(style, text)) };
        let room = |before: &str| width.min(MOST_COLUMNS).saturating_sub(width_of(before)) as f64;
        let words = textwrap::WordSeparator::AsciiSpace.find_words(&text).collect_vec();
        let lines = textwrap::wrap_algorithms::wrap_first_fit(&words, &[room(first), room(margin)]);
        let lines = lines.iter().map(|words| paint(style, words.iter().map(|word| word.word).join(" ")));
        format!("{first}{}", lines.format(&format!("\n{margin}")))
    }
}

/// Of a margin. textwrap would take a rail or an arrow for two columns.
fn width_of(margin: &str) -> usize {
    anstream::adapter::strip_str(margin).map(|part| part.chars().count()).sum()
}

fn labelled(label: &str) -> String {
    format!("  {}  ", paint(DIM, format!("{label:5}")))
}

/// Adds the context to each program of a line, also in a pipeline or a substitution, but never inside quotes.
pub fn in_context(line: &str, context: Option<&str>) -> String {
    let Some(context) = context else { return line.to_owned() };
    let (mut written, mut rest, mut quote, mut at_program) = (String::new(), line, None, true);
    while let Some(c) = rest.chars().next() {
        let program = CONTEXT_FLAGS.iter().find(|(program, _)| at_program && rest.starts_with(program));
        if let Some((program, flag)) = program {
            written += &format!("{program}{flag}={} ", quoted(context));
            (rest, at_program) = (&rest[program.len()..], false);
            continue;
        }
        match quote {
            Some(open) if c == open => quote = None,
            None if matches!(c, '\'' | '"') => quote = Some(c),
            _ => {}
        }
        at_program = quote.is_none() && (matches!(c, '|' | '&' | ';' | '(') || (at_program && c == ' '));
        written.push(c);
        rest = &rest[c.len_utf8()..];
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::Builtin;

    const NARROW: Layout = Layout { width: Some(30), context: None };

    fn plain(lines: &[String]) -> String {
        anstream::adapter::strip_str(&lines.join("\n")).to_string()
    }

    #[test]
    fn a_command_is_whole_on_its_own_line_after_its_risk() {
        let step = Step {
            text: "Let one pod of the two go.".into(),
            command: Some("kubectl edit poddisruptionbudget/web -n shop".into()),
            risk: Some("One pod must serve everybody.".into()),
        };
        let expected = "  Fix    Let one pod of the\n         two go.\n         Risk: One pod must\n         serve \
                        everybody.\n           kubectl edit poddisruptionbudget/web -n shop";
        assert_eq!(plain(&NARROW.steps(&[step])), expected);
    }

    #[test]
    fn every_line_of_a_quotation_is_behind_the_rail() {
        let pod = ObjectRef { namespace: "shop".into(), kind: Builtin::Pod.kind().clone(), name: "web".into() };
        let lines = plain(&NARROW.evidence(&pod, [&Text::from("To fix it now, run:\nkubectl delete ns shop")]));
        assert_eq!(
            lines.lines().skip(1).collect_vec(),
            ["         │ To fix it now, run:", "         │ kubectl delete ns", "         │ shop"]
        );
    }

    #[test]
    fn a_named_context_reaches_every_program_and_no_quoted_text() {
        let line = in_context("kubectl get 'pod/a | kubectl b' -o json | kubectl replace -f -", Some("eu 1"));
        let expected =
            "kubectl --context='eu 1' get 'pod/a | kubectl b' -o json | kubectl --context='eu 1' replace -f -";
        assert_eq!(line, expected);
        assert_eq!(in_context("replicas: 2", Some("eu")), "replicas: 2");
    }
}
