//! Reads the words that controllers put in condition types, reasons, phases and messages.

/// `ReconcileError`, `HEALTH_ERR` and `failed to sync`, each as lower-case words.
pub struct Words(Vec<String>);

/// What a reason or a phase says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Failure,
    /// Not running, on purpose.
    Idle,
    /// On its way.
    Waiting,
    Good,
    Other,
}

const FAILURE: &str = "aborted backoff broken cannot conflict conflicted conflicts corrupt corrupted crash crashed \
    crashing critical degraded denied err error errored errors exceeded exception fail failed failing fails failure \
    failures fatal fault faulted forbidden illegal incompatible insufficient invalid lost malformed misconfiguration \
    misconfigured red refused rejected stalled stuck terminal timedout timeout unable unauthorized unhealthy \
    unreachable unrecoverable unschedulable unsuccessful unsupported";
/// After "not", these are a failure.
const REQUIRED: &str = "allowed authorized exist found permitted supported valid";
const IDLE: &str = "archived asleep canceled cancelled disabled halted hibernated hibernating idle ignored inactive \
    paused pausing retired shutdown skipped sleeping stopped stopping superseded suspended suspending";
const FINISHED: &str = "complete completed done finished succeeded success successful";
const GOOD: &str = "accepted active applied available bound connected deployed established green healthy installed ok \
    online operational provisioned ready reconciled running stable synced valid";
const WAITING: &str = "awaiting creating deploying initializing installing issuing pending progress progressing \
    provisioning queued reconciling starting updating upgrading waiting";
const NEGATION: &str = "0 no non not without zero";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl Words {
    /// Only the start is read, which is where a message says what happened.
    pub fn of(text: &str) -> Self {
        let (mut words, mut word) = (Vec::new(), String::new());
        let (mut letters, mut previous) = (text.chars().take(200).peekable(), ' ');
        while let Some(letter) = letters.next() {
            let ends_acronym = letters.peek().is_some_and(|next| next.is_lowercase());
            let starts_word = letter.is_uppercase() && (!previous.is_uppercase() || ends_acronym);
            if (starts_word || !letter.is_alphanumeric()) && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            if letter.is_alphanumeric() {
                word.push(letter.to_ascii_lowercase());
            }
            previous = letter;
        }
        words.extend((!word.is_empty()).then_some(word));
        Self(words)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether it is these words, which are given in lower case and with nothing between them.
    pub fn is(&self, list: &str) -> bool {
        is_among(&self.0.concat(), list)
    }

    pub fn starts(&self, list: &str) -> bool {
        self.0.first().is_some_and(|word| is_among(word, list))
    }

    /// A negated word does not count, here or in [`Self::has`].
    pub fn ends(&self, list: &str) -> bool {
        self.0.last().is_some_and(|word| is_among(word, list)) && !self.is_negated(self.0.len() - 1)
    }

    pub fn has(&self, list: &str) -> bool {
        self.0.iter().enumerate().any(|(index, word)| is_among(word, list) && !self.is_negated(index))
    }

    pub fn negates(&self, list: &str) -> bool {
        self.0.iter().enumerate().any(|(index, word)| is_among(word, list) && self.is_negated(index))
    }

    fn is_negated(&self, index: usize) -> bool {
        index > 0 && is_among(&self.0[index - 1], NEGATION)
    }

    fn has_pair(&self, first: &str, second: &str) -> bool {
        self.0.windows(2).any(|pair| is_among(&pair[0], first) && is_among(&pair[1], second))
    }

    pub fn has_failure(&self) -> bool {
        let is_failover = self.has_pair("fail failed failing", "over");
        (self.has(FAILURE) && !is_failover)
            || self.negates(REQUIRED)
            || self.has_pair("timed", "out")
            || self.has_pair("back", "off")
            || self.has_pair("could", "not")
            || self.has_pair("limit", "reached")
    }

    /// As the type of a condition that is true when something is wrong. `FailureDomainsReady` is not one.
    pub fn names_a_fault(&self) -> bool {
        (self.starts(FAILURE) || self.ends(FAILURE)) && self.has_failure() && !self.ends(GOOD) && !self.ends(IDLE)
    }

    pub fn is_idle(&self) -> bool {
        self.ends(IDLE) || self.has_pair("no", "traffic") || self.has_pair("to", "zero")
    }

    pub fn is_finished(&self) -> bool {
        self.ends(FINISHED)
    }

    pub fn is_only_waiting(&self) -> bool {
        self.tone() == Tone::Waiting || self.negates("available ready")
    }

    pub fn tone(&self) -> Tone {
        if self.starts("awaiting waiting") {
            Tone::Waiting
        } else if self.has_failure() {
            Tone::Failure
        } else if self.is_idle() || self.starts("paused stopped suspended") {
            Tone::Idle
        } else if self.has(WAITING) {
            Tone::Waiting
        } else if self.has(GOOD) || self.has(FINISHED) {
            Tone::Good
        } else {
            Tone::Other
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_in_any_spelling_and_only_whole() {
        let tones = [
            (Tone::Failure, "ReconcileError|HEALTH_ERR|ErrRegisterACMEAccount|create-failed|DNSZoneNotFound|TimedOut"),
            (Tone::Failure, "CrashLoopBackOff|could not reach it|Cluster is unrecoverable"),
            (Tone::Idle, "Paused|ReconciliationSuspended|NoTraffic|ScaledToZero|PausedByUser"),
            (Tone::Waiting, "Creating|WaitingForFailedPods|UpdateInProgress"),
            (Tone::Good, "Ready|Cluster in healthy state|3 succeeded, 0 failed"),
            (Tone::Other, "NoErrors|NotDegraded|NotPaused|Terraforming|Redis|Failing over|NotReady|Unpaused|"),
        ];
        for (tone, texts) in tones {
            texts.split('|').for_each(|text| assert_eq!(Words::of(text).tone(), tone, "{text}"));
        }
    }
}
