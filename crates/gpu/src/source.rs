use serde::{Deserialize, Serialize};

/// Where a figure of a card comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Recorded,
    Fitted,
    Nvidia,
    DeviceQuery,
    Ptxas,
    Forum,
    Huerta,
    Jia,
    Luo,
    Jarmusch,
    Volkov,
    Rrze,
    Mt4g,
    Mesa,
    Community,
    Inferred,
    Estimated,
    Textbook,
    Changed,
}

impl Source {
    pub fn citation(self) -> &'static str {
        match self {
            Self::Recorded => "Measured in this project's H100 recordings",
            Self::Fitted => "Fitted to this project's H100 recordings",
            Self::Nvidia => "NVIDIA's programming and profiling guides, whitepapers and cuda_occupancy.h",
            Self::DeviceQuery => "deviceQuery listings posted by owners of the card",
            Self::Ptxas => "Decoded from the control bits that ptxas 12.9 emits",
            Self::Forum => "Answers on NVIDIA's developer forum",
            Self::Huerta => "Huerta et al., Dissecting and Modeling the Architecture of Modern GPU Cores (2025)",
            Self::Jia => "Jia et al. on Volta (arXiv 1804.06826) and Turing (1903.07486), as quoted by others",
            Self::Luo => "Luo et al. on Hopper (arXiv 2402.13499), as quoted by others",
            Self::Jarmusch => "Jarmusch et al. on Blackwell (arXiv 2507.10789), as quoted by others",
            Self::Volkov => "Volkov, Understanding Latency Hiding on GPUs (2016), as quoted by others",
            Self::Rrze => "Published results of RRZE-HPC/gpu-benches",
            Self::Mt4g => "Published results of caps-tum/mt4g",
            Self::Mesa => "The latency tables of Mesa's NAK compiler",
            Self::Community => "Unreviewed public microbenchmarks and reviews",
            Self::Inferred => "Inferred from published profiler reports",
            Self::Estimated => "Estimated",
            Self::Textbook => "A round number, chosen for teaching",
            Self::Changed => "Changed in this scenario",
        }
    }
}
