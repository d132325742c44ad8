//! The SASS instruction set.
