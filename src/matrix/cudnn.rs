//! The GPUs and CUDA versions that cuDNN supports: cudnn.yaml.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Matrix;
use super::table::{Confidence, compiled, rows};
use crate::base::version::{Capability, CudaVersion, LibraryVersion};

/// Releases of cuDNN that run on the same GPUs.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CudnnRange {
    pub first: LibraryVersion,
    pub last: Option<LibraryVersion>,
    /// The first and last CUDA version that some release of the range supports.
    pub cuda: (CudaVersion, CudaVersion),
    pub lowest: Capability,
    pub confidence: Confidence,
}

static RANGES: LazyLock<Vec<CudnnRange>> = LazyLock::new(|| rows(compiled!("cudnn")));

impl Matrix {
    /// Oldest first.
    pub(crate) fn cudnn_ranges(&self) -> &[CudnnRange] {
        &RANGES
    }

    /// The lowest capability that any build of this cuDNN supports, where that is known.
    pub(crate) fn cudnn_lowest_capability(&self, cudnn: &LibraryVersion) -> Option<Capability> {
        let begun = RANGES.iter().filter(|range| range.first <= *cudnn);
        let holding = begun.filter(|range| range.last.iter().all(|last| cudnn <= last));
        holding.map(|range| range.lowest).min()
    }

    /// The first cuDNN that is known to have dropped this capability.
    pub(crate) fn first_cudnn_without(&self, capability: Capability) -> Option<LibraryVersion> {
        let firsts = self.cudnn_ranges().iter().map(|range| &range.first);
        firsts
            .filter(|first| self.cudnn_lowest_capability(first) > Some(capability))
            .min()
            .cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_capability_is_given_only_where_known() {
        let matrix = Matrix::embedded();
        let lowest = |cudnn: &str| matrix.cudnn_lowest_capability(&cudnn.parse().unwrap());
        assert_eq!(lowest("8.7.0"), None);
        assert_eq!(lowest("9.10.2.21"), Some(Capability::new(5, 0)));
        assert_eq!(lowest("9.28.1"), Some(Capability::new(7, 5)));
        assert_eq!(
            matrix.first_cudnn_without(Capability::new(6, 1)),
            Some(LibraryVersion::new(9, 11, 0))
        );
        assert_eq!(matrix.first_cudnn_without(Capability::new(7, 5)), None);
    }
}
