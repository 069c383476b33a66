//! What `docs/input.md` promises of kubeconfigs and of saved output, with the real kubectl and Helm.

mod kubeconfigs;
mod saved_output;
