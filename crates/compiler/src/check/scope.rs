//! Scopes, and what names mean in them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Checked, Checker, fail, follow_on};
use crate::ir::ids;
use crate::prelude;
use crate::syntax::ast::{Item, ItemKind, Path, Segment};
use crate::tree::*;

ids! {
    ScopeId "scope";
    DeclarationId "declaration";
}

pub const GLOBAL: ScopeId = ScopeId(0);

#[derive(Default)]
pub struct Scope<'a> {
    /// Of a namespace, class or enum.
    pub name: &'a str,
    pub parent: Option<ScopeId>,
    pub record: Option<RecordId>,
    pub bindings: FxHashMap<&'a str, Entities<'a>>,
    /// Its base classes, or the namespaces that it uses.
    pub sees: Vec<ScopeId>,
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub item: &'a Item<'a>,
    pub scope: ScopeId,
}

#[derive(Clone, Copy, Debug)]
pub enum Entity<'a> {
    Value(Ref<'a>),
    /// A variable that only this function can see.
    Local(Ref<'a>, Option<RoutineId>),
    Field(RecordId, &'a Field<'a>),
    Type(Type<'a>),
    Namespace(ScopeId),
    /// What has not been looked at yet. Once a name is resolved, only a template is left as this.
    Declared(DeclarationId),
    /// Of this enum, which has not been looked at yet.
    Enumerator(DeclarationId),
    Overloads(&'a [DeclarationId]),
    Routine(RoutineId),
    Pack(&'a [Entity<'a>]),
    /// Its declaration has been reported as wrong.
    Broken,
}

pub type Entities<'a> = SmallVec<[Entity<'a>; 1]>;

impl<'a> Checker<'a> {
    pub(super) fn open_global_scope(&mut self) {
        self.scopes.push(Scope::default());
        let settings = [("__architecture", self.setting.architecture), ("__fast_math", self.setting.fast_math.into())];
        for (name, value) in settings {
            self.bind(name, Entity::Value(self.constant(Type::INT, value.into())));
        }
        self.bind("__binary16", Entity::Type(Type::of(warpscope_model::Scalar::F16)));
    }

    /// A new scope within the current one.
    pub fn new_scope(&mut self) -> ScopeId {
        self.scopes.push(Scope { parent: Some(self.scope), ..Scope::default() })
    }

    pub fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope();
        self.within(scope, work)
    }

    pub fn bind(&mut self, name: &'a str, entity: Entity<'a>) {
        self.consult_prelude(self.scope, name);
        self.scopes[self.scope].bindings.entry(name).or_default().push(entity);
    }

    /// The prelude declares a name when it is first mentioned, and so before the user does.
    fn consult_prelude(&mut self, scope: ScopeId, name: &'a str) {
        if scope == GLOBAL && !self.scopes[GLOBAL].bindings.contains_key(name) {
            self.scopes[GLOBAL].bindings.insert(name, Entities::new());
            self.within(GLOBAL, |this| prelude::get().items(name).iter().for_each(|item| this.declare(item)));
        }
    }

    /// Makes a name known without looking into what it declares.
    pub fn declare(&mut self, item: &'a Item<'a>) {
        if let Some(owner) = item.owner {
            return self.outside.entry((owner.name, item.name)).or_default().push(item);
        }
        match item.kind {
            ItemKind::Namespace(items) => {
                let scope = self.open_namespace(item.name);
                return self.within(scope, |this| items.iter().for_each(|item| this.declare(item)));
            }
            ItemKind::UsingNamespace(path) => {
                // One of a missing header matters only if a name is then missing.
                if let Ok(Entity::Namespace(used)) = self.quietly(|this| this.resolve(path)) {
                    self.scopes[self.scope].sees.push(used);
                }
                return;
            }
            ItemKind::Using(path) => {
                if let Ok(found) = self.quietly(|this| this.candidates(path)) {
                    // The later of two equal declarations wins, so a few are enough.
                    let newest = found.len().saturating_sub(crate::limits::OVERLOADS);
                    return found[newest..].iter().for_each(|&entity| self.bind(item.name, entity));
                }
            }
            _ => {}
        }
        let declaration = self.declarations.push(Declaration { item, scope: self.scope });
        if item.specifiers.is_kernel {
            self.kernels.push(declaration);
        }
        match item.kind {
            ItemKind::Instantiation(_) => return,
            ItemKind::Alias(_) if item.names_its_own_tag() => return,
            ItemKind::Enum(enumeration) if !enumeration.is_scoped => {
                enumeration.enumerators.iter().for_each(|(name, _)| self.bind(name, Entity::Enumerator(declaration)));
            }
            _ => {}
        }
        self.bind(item.name, Entity::Declared(declaration));
    }

    fn open_namespace(&mut self, name: &'a str) -> ScopeId {
        if let Some(&Entity::Namespace(scope)) = self.own(self.scope, name).last() {
            return scope;
        }
        let scope = self.new_scope();
        self.scopes[scope].name = name;
        // The C library is in `std` too.
        self.scopes[scope].sees.extend((name == "std").then_some(GLOBAL));
        self.bind(name, Entity::Namespace(scope));
        scope
    }

    pub(super) fn own(&mut self, scope: ScopeId, name: &'a str) -> Entities<'a> {
        self.consult_prelude(scope, name);
        self.scopes[scope].bindings.get(name).cloned().unwrap_or_default()
    }

    /// What a scope has by that name, the nearest and latest last.
    pub(super) fn find_in(&mut self, scope: ScopeId, name: &'a str) -> Entities<'a> {
        if self.scopes[scope].sees.is_empty() {
            return self.own(scope, name);
        }
        let (mut found, mut seen, mut next) = (Entities::new(), vec![scope], 0);
        while let Some(&scope) = seen.get(next).filter(|_| next < crate::limits::OVERLOADS) {
            next += 1;
            let own = self.own(scope, name);
            // A member hides those of its bases, and a name in `std` its namesake outside.
            if own.is_empty() || self.scopes[scope].name.is_empty() {
                seen.extend(self.scopes[scope].sees.iter().filter(|other| !seen.contains(other)).collect::<Vec<_>>());
            }
            found.insert_many(0, own);
        }
        found
    }

    pub(super) fn find(&mut self, name: &'a str) -> Entities<'a> {
        let mut scope = Some(self.scope);
        while let Some(current) = scope {
            let mut found = self.find_in(current, name);
            // A friend is found through the arguments of a call, and hides nothing.
            found.retain(
                |entity| !matches!(*entity, Entity::Declared(id) if self.declarations[id].item.specifiers.is_friend),
            );
            if !found.is_empty() {
                return found;
            }
            scope = self.scopes[current].parent;
        }
        Entities::new()
    }

    /// The scope that the qualifiers of a path name, if it has any.
    fn qualifier(&mut self, path: &Path<'a>) -> Checked<Option<ScopeId>> {
        let mut scope = path.is_global.then_some(GLOBAL);
        for segment in path.qualifiers {
            let mut found = self.lookup(scope, segment, path)?;
            if scope.is_none() && matches!(found[..], [Entity::Local(..) | Entity::Field(..)]) {
                found = self.lookup(Some(GLOBAL), segment, path)?;
            }
            scope = Some(match self.meaning(&found, segment)? {
                Entity::Namespace(scope) => scope,
                Entity::Type(Type { kind: Kind::Record(record), .. }) => self.members(record)?,
                Entity::Type(Type { kind: Kind::Enum(id, _), .. }) => self.enums[id],
                Entity::Type(ty) => return fail(format!("`{}` has no members", self.spell(ty))),
                _ => return fail(format!("`{}` is not a namespace or a class", segment.name)),
            });
        }
        Ok(scope)
    }

    fn lookup(&mut self, scope: Option<ScopeId>, segment: &Segment<'a>, path: &Path<'a>) -> Checked<Entities<'a>> {
        let found = match scope {
            Some(scope) => self.find_in(scope, segment.name),
            None => self.find(segment.name),
        };
        self.spend(found.len() as u64)?;
        if found.is_empty() { Err(self.unknown_name(scope, segment, path)) } else { Ok(found) }
    }

    pub(super) fn candidates(&mut self, path: &Path<'a>) -> Checked<Entities<'a>> {
        let scope = self.qualifier(path)?;
        self.lookup(scope, &path.last, path)
    }

    pub fn resolve(&mut self, path: &Path<'a>) -> Checked<Entity<'a>> {
        let found = self.candidates(path)?;
        self.meaning(&found, &path.last)
    }

    pub(super) fn declarations_among(&self, found: &[Entity<'a>], keep: impl Fn(&Item) -> bool) -> Vec<DeclarationId> {
        let declared =
            found.iter().filter_map(|entity| if let Entity::Declared(id) = entity { Some(*id) } else { None });
        declared.filter(|&id| keep(self.declarations[id].item)).collect()
    }

    pub(super) fn functions_among(&self, found: &[Entity<'a>]) -> Vec<DeclarationId> {
        self.declarations_among(found, |item| item.function().is_some() && !item.is_specialization())
    }

    /// What the entities that were found under one name amount to.
    pub(super) fn meaning(&mut self, found: &[Entity<'a>], segment: &Segment<'a>) -> Checked<Entity<'a>> {
        let declaration = match found.last().copied().unwrap_or(Entity::Broken) {
            Entity::Broken => return follow_on(),
            Entity::Pack(pack) => return self.element_of(pack, segment.name),
            Entity::Enumerator(declaration) => {
                let Entity::Type(Type { kind: Kind::Enum(id, _), .. }) = self.instance(declaration, &[])? else {
                    return follow_on();
                };
                return self.own(self.enums[id], segment.name).pop().map_or_else(follow_on, Ok);
            }
            // Within a class template its name is the class, unless arguments follow.
            Entity::Type(Type { kind: Kind::Record(record), .. }) if segment.arguments.is_some() => {
                self.records[record].declaration
            }
            Entity::Declared(declaration) if self.declarations[declaration].item.function().is_some() => {
                return Ok(Entity::Overloads(self.slice(&self.functions_among(found))));
            }
            Entity::Declared(latest) => self.defining(found, latest),
            other => return Ok(other),
        };
        match (self.declarations[declaration].item.template, segment.arguments) {
            (None, None) => self.instance(declaration, &[]),
            (None, Some(_)) => fail(format!("`{}` is not a template", segment.name)),
            (Some(_), None) => Ok(Entity::Declared(declaration)),
            (Some(_), Some(arguments)) => self.instantiate(declaration, arguments),
        }
    }

    /// Of the declarations of one class or variable, the one that defines it.
    pub(super) fn defining(&self, found: &[Entity<'a>], latest: DeclarationId) -> DeclarationId {
        if let [_] = found {
            return latest;
        }
        let primaries =
            self.declarations_among(found, |item| item.specialization.is_none() && item.function().is_none());
        let defines = |&id: &DeclarationId| match self.declarations[id].item {
            Item { kind: ItemKind::Record(record), .. } => record.members.is_some(),
            item => !item.specifiers.is_extern || item.specifiers.is_shared,
        };
        primaries.iter().copied().rfind(defines).or(primaries.last().copied()).unwrap_or(latest)
    }

    /// The name with those of the namespaces around it.
    pub fn qualified_name(&self, declaration: DeclarationId) -> String {
        let Declaration { item, scope } = self.declarations[declaration];
        let scopes = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        let names = scopes.map(|scope| self.scopes[scope].name).filter(|name| !name.is_empty());
        names.fold(item.name.to_owned(), |inner, outer| format!("{outer}::{inner}"))
    }
}
