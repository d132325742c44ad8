//! Vectors with typed indexes.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $crate::ir::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}
pub(crate) use ids;

#[derive(Clone, Debug)]
pub struct Table<K, V>(Vec<V>, PhantomData<K>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K: Id, V> Table<K, V> {
    pub fn push(&mut self, item: V) -> K {
        self.0.push(item);
        K::new(self.0.len() - 1)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.index())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + use<K, V> {
        (0..self.0.len()).map(K::new)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, V> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, V> {
        self.0.iter_mut()
    }

    /// A side table with the same keys.
    pub fn with<T: Clone>(&self, item: T) -> Table<K, T> {
        Table(vec![item; self.0.len()], PhantomData)
    }

    /// The item of a key that may be newer than this side table.
    pub fn grown(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        if key.index() >= self.0.len() {
            self.0.resize_with(key.index() + 1, V::default);
        }
        &mut self.0[key.index()]
    }
}

impl<K: Id, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}

impl<K: Id, V> IndexMut<K> for Table<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0[key.index()]
    }
}

/// A stable sort by a number. Every use shares one instance of the library's sort, which is 6 KB of wasm for each type.
pub fn sort_by_rank<T>(items: &mut [T], mut rank: impl FnMut(&T) -> u64) {
    let mut order: Vec<_> = items.iter().enumerate().map(|(position, item)| (rank(item), position)).collect();
    order.sort_unstable();
    for start in 0..order.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at].1, at);
            if from == start {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}
