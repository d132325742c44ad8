//! Written by `tools/accuracy.py`.

use crate::CycleError;
use crate::Validation::{self, *};

pub const MEASURED: &[(&str, Validation)] = &[
    ("h100", Recorded(CycleError { percent: 7.2, launches: 32 })),
    ("k40", Published(CycleError { percent: 28.7, launches: 4 })),
    ("gtx960", Published(CycleError { percent: 2.6, launches: 2 })),
    ("gtx1080", Published(CycleError { percent: 12.1, launches: 2 })),
    ("v100", Published(CycleError { percent: 4.1, launches: 2 })),
    ("t4", Published(CycleError { percent: 8.7, launches: 6 })),
    ("a100", Published(CycleError { percent: 5.5, launches: 4 })),
    ("rtx3090", Published(CycleError { percent: 17.3, launches: 3 })),
    ("rtx4090", Published(CycleError { percent: 6.8, launches: 5 })),
];
