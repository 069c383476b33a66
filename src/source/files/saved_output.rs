//! The lines that kubectl and Helm print around objects. Each is known by the fixed text with which it begins.

const WARNING: &[u8] = b"Warning: ";

/// Follows a file line by line.
#[derive(Default)]
pub struct SavedOutput(OutputSection);

#[derive(Clone, Copy, Default, PartialEq)]
enum OutputSection {
    #[default]
    Objects,
    /// Of `kubectl cluster-info dump`: kubectl's pkg/cmd/clusterinfo/clusterinfo_dump.go.
    ContainerLog,
    /// A release's status and values, its objects, and its notes: Helm's pkg/cmd/status.go.
    ReleaseStatus,
    ReleaseObjects,
    ReleaseNotes,
}

impl SavedOutput {
    /// Whether the next line is no part of any object.
    pub fn is_other_output(&mut self, line: &[u8]) -> bool {
        use OutputSection::{ContainerLog, Objects, ReleaseNotes, ReleaseObjects, ReleaseStatus};
        self.0 = match (self.0, line.trim_ascii_end()) {
            // A log need not end with a newline.
            (ContainerLog, _) if memchr::memmem::find(line, b"==== END logs for container ").is_some() => Objects,
            (ContainerLog, _) => ContainerLog,
            _ if line.starts_with(b"==== START logs for container ") => ContainerLog,
            _ if line.starts_with(b"LAST DEPLOYED: ") => ReleaseStatus,
            (ReleaseStatus | ReleaseObjects, b"HOOKS:" | b"MANIFEST:") => ReleaseObjects,
            (ReleaseStatus | ReleaseObjects, b"NOTES:") => ReleaseNotes,
            (ReleaseStatus | ReleaseNotes, _) => self.0,
            // `helm upgrade` begins with a sentence on the release.
            (Objects | ReleaseObjects, _) => return line.starts_with(WARNING) || line.starts_with(b"Release \""),
        };
        true
    }

    pub fn is_within_log(&self) -> bool {
        self.0 == OutputSection::ContainerLog
    }
}

/// The length of the warnings that `2>&1` puts before kubectl's output.
pub fn leading_warnings(start: &[u8]) -> usize {
    let lines = start.split_inclusive(|byte| *byte == b'\n');
    lines.take_while(|line| line.starts_with(WARNING) && line.ends_with(b"\n")).map(<[u8]>::len).sum()
}
