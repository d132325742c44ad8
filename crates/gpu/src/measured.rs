//! Written by `tools/accuracy.py`.

use crate::CycleError;
use crate::Validation::{self, *};

pub const MEASURED: &[(&str, Validation)] = &[
    ("h100", Recorded(CycleError { percent: 9.8, launches: 34 })),
    ("k40", Published(CycleError { percent: 29.1, launches: 4 })),
    ("gtx960", Published(CycleError { percent: 2.6, launches: 2 })),
    ("gtx1080", Published(CycleError { percent: 12.0, launches: 2 })),
    ("v100", Published(CycleError { percent: 4.6, launches: 2 })),
    ("t4", Published(CycleError { percent: 8.2, launches: 6 })),
    ("a100", Published(CycleError { percent: 6.7, launches: 4 })),
    ("rtx3090", Published(CycleError { percent: 15.1, launches: 3 })),
    ("rtx4090", Published(CycleError { percent: 6.4, launches: 5 })),
];
