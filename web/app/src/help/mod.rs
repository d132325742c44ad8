//! For newcomers: the tour and the glossary. What they say of a metric or a state is its own help.

mod glossary;
mod tour;

pub use glossary::Glossary;
pub use tour::{Tour, is_first_visit};
