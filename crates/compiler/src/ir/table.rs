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
        self.0.as_slice().get(key.index())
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

    /// As [`Self::with`], without the cost of cloning an empty collection.
    pub fn blank<T: Default>(&self) -> Table<K, T> {
        Table(blanks(self.0.len()), PhantomData)
    }

    /// Drops the items that are not `kept`, and gives the new key of each that is.
    pub fn retain(&mut self, kept: &Table<K, bool>) -> Table<K, K> {
        let (mut keys, mut count) = (Table::default(), 0);
        self.0.retain(|_| {
            let is_kept = kept[keys.push(K::new(count))];
            count += usize::from(is_kept);
            is_kept
        });
        keys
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
        &self.0.as_slice()[key.index()]
    }
}

impl<K: Id, V> IndexMut<K> for Table<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0.as_mut_slice()[key.index()]
    }
}

pub fn blanks<T: Default>(count: usize) -> Vec<T> {
    let mut items = Vec::new();
    items.resize_with(count, T::default);
    items
}

/// A list for each number, all in one vector: most are empty or short, and a vector for each costs more than its use.
pub struct Lists<T> {
    /// The first and the last link of each list.
    ends: Vec<[u32; 2]>,
    /// Each item, with the link that follows it.
    links: Vec<(T, u32)>,
}

const NO_LINK: u32 = u32::MAX;

impl<T: Copy> Lists<T> {
    pub fn new(count: usize) -> Self {
        Self { ends: vec![[NO_LINK; 2]; count], links: Vec::new() }
    }

    pub fn push(&mut self, list: u32, item: T) {
        let ([first, last], link) = (&mut self.ends.as_mut_slice()[list as usize], self.links.len() as u32);
        *self.links.get_mut(*last as usize).map_or(first, |(_, next)| next) = link;
        *last = link;
        self.links.push((item, NO_LINK));
    }

    pub fn last(&self, list: u32) -> Option<T> {
        Some(self.links.get(self.ends.as_slice()[list as usize][1] as usize)?.0)
    }

    pub fn iter(&self, list: u32) -> impl Iterator<Item = T> {
        let mut link = self.ends.as_slice()[list as usize][0];
        std::iter::from_fn(move || {
            let &(item, next) = self.links.get(link as usize)?;
            link = next;
            Some(item)
        })
    }
}
