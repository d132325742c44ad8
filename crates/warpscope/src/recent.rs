//! Keeps what was last compiled, since an edit or a sweep mostly changes one thing and leaves the rest.

use std::cell::RefCell;
use std::collections::VecDeque;

/// The last few results of a pure function.
pub struct Recent<K, V> {
    results: RefCell<VecDeque<(K, V)>>,
    most: usize,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub const fn new(most: usize) -> Self {
        Self { results: RefCell::new(VecDeque::new()), most }
    }

    /// Failures are not kept.
    pub fn get_or<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let position = self.results.borrow().iter().position(|(known, _)| *known == key);
        let known = position.and_then(|position| self.results.borrow_mut().remove(position));
        let value = known.map_or_else(make, |(_, value)| Ok(value))?;
        let mut results = self.results.borrow_mut();
        results.truncate(self.most - 1);
        results.push_front((key, value.clone()));
        Ok(value)
    }
}

#[test]
fn makes_again_only_what_was_not_used_for_longest() {
    let (recent, mut made) = (Recent::new(2), Vec::new());
    for key in [1, 2, 1, 3, 1, 2] {
        let make = || {
            made.push(key);
            Ok::<_, ()>(10 * key)
        };
        assert_eq!(recent.get_or(key, make), Ok(10 * key));
    }
    assert_eq!(made, [1, 2, 3, 2]);
}
