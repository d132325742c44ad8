//! What stands in for CUDA's headers: the CUDA C in `prelude/`. Its declarations are read once, and a body when it is
//! first needed.

use std::sync::LazyLock;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::syntax::ast::{Item, ItemKind};
use crate::syntax::{Macros, Names, Parser, Preprocessor};

const FILES: &[&str] = &[
    include_str!("../prelude/constants.cuh"),
    include_str!("../prelude/vectors.cuh"),
    include_str!("../prelude/integer.cuh"),
    include_str!("../prelude/warp.cuh"),
    include_str!("../prelude/atomic.cuh"),
    include_str!("../prelude/float.cuh"),
    include_str!("../prelude/parts.cuh"),
    include_str!("../prelude/exponential.cuh"),
    include_str!("../prelude/circular.cuh"),
    include_str!("../prelude/special.cuh"),
    include_str!("../prelude/half.cuh"),
    include_str!("../prelude/complex.cuh"),
    include_str!("../prelude/std.cuh"),
    include_str!("../prelude/wide.cuh"),
    include_str!("../prelude/groups.cuh"),
];

/// The prelude's own macros start so, and the user never sees them.
const PRIVATE: &str = "EACH_";

pub struct Prelude {
    pub macros: Macros<'static>,
    pub names: Names<'static>,
    items: FxHashMap<&'static str, Vec<&'static Item<'static>>>,
}

pub fn get() -> &'static Prelude {
    static PRELUDE: LazyLock<Prelude> = LazyLock::new(Prelude::read);
    &PRELUDE
}

impl Prelude {
    fn read() -> Self {
        let arena = &*Box::leak(Box::new(Bump::new()));
        let (mut preprocessor, mut names) = (Preprocessor::new(arena, Macros::default()), Names::default());
        let mut items = FxHashMap::<_, Vec<_>>::default();
        for file in FILES {
            let tokens = preprocessor.hidden(file).expect("the prelude's macros are right");
            for item in Parser::new(arena, tokens, &mut names).file() {
                debug_assert!(!matches!(item.kind, ItemKind::Broken(_)), "{item:?}");
                items.entry(item.name).or_default().push(item);
            }
        }
        let mut macros = preprocessor.into_macros();
        macros.retain(|name, _| !name.starts_with(PRIVATE));
        Self { macros, names, items }
    }

    pub fn items(&self, name: &str) -> &[&'static Item<'static>] {
        self.items.get(name).map_or(&[], Vec::as_slice)
    }

    /// In no order.
    pub fn declared(&self) -> impl Iterator<Item = &'static str> {
        self.items.keys().copied()
    }
}
