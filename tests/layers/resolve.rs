//! Follows a path to the file that defines its item, through `use`, `pub use` and globs.
//!
//! This is a small model of Rust's name resolution, for code that compiles. It knows no types, so
//! a method belongs to the file that defines its type, wherever its `impl` block is. A `use` inside
//! a function counts for the whole module.

use std::collections::{BTreeMap, BTreeSet};

use crate::scan::{Mention, MentionKind, Module, Sources};

/// An item, such as a type or a function, and the file that defines it.
pub struct Definition<'a> {
    pub file: &'a str,
    pub name: &'a str,
}

/// The names in every module of a crate.
pub struct Resolver<'a> {
    modules: BTreeMap<&'a [String], ModuleNames<'a>>,
}

#[derive(Default)]
struct ModuleNames<'a> {
    file: &'a str,
    items: BTreeSet<&'a str>,
    /// The paths of its `use` declarations, by the name that each brings in. Globs are under `*`.
    imports: BTreeMap<&'a str, Vec<&'a [String]>>,
}

/// What a path leads to inside the crate.
enum Target<'a> {
    Module(Module),
    Item(Definition<'a>),
}

/// The lookups that are under way, each as a module and a name. Globs can lead back to one.
type Pending<'a> = Vec<(Module, &'a str)>;

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let mut modules = BTreeMap::<&[String], ModuleNames<'_>>::new();
        for file in &sources.files {
            for module in &file.modules {
                modules.entry(module).or_default().file = &file.name;
            }
            for (module, name) in &file.items {
                modules.entry(module).or_default().items.insert(name);
            }
            for mention in file.mentions.iter().filter(|mention| !mention.is_in_test) {
                if let MentionKind::Use { name, .. } = &mention.kind {
                    let imports = &mut modules.entry(&mention.module).or_default().imports;
                    imports.entry(name).or_default().push(&mention.segments);
                }
            }
        }
        Self { modules }
    }

    /// Returns the item that a path names, or `None` for a module or anything outside the crate.
    pub fn definition(&self, mention: &'a Mention) -> Option<Definition<'a>> {
        match self.follow(&mention.module, &mention.segments, &mut Vec::new())? {
            Target::Item(definition) => Some(definition),
            Target::Module(_) => None,
        }
    }

    /// Follows a path from the module `start`. It stops at the first item, as at `A` in `A::new`.
    fn follow(
        &self,
        start: &[String],
        segments: &'a [String],
        pending: &mut Pending<'a>,
    ) -> Option<Target<'a>> {
        let mut module = start.to_vec();
        for (index, segment) in segments.iter().enumerate() {
            // A module and a function may share a name, and only the module can have more after it.
            let is_last = index + 1 == segments.len();
            match segment.as_str() {
                "self" => {}
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                name if !is_last && self.child(&module, name).is_some() => module.push(name.into()),
                name => match self.look_up(&module, name, pending) {
                    Some(Target::Module(found)) => module = found,
                    Some(item) => return Some(item),
                    // A first segment that is not found is a local name or another crate.
                    None if index == 0 => return None,
                    // The lookup that is already under way will find this name some other way.
                    None if pending.contains(&(module.clone(), name)) => return None,
                    None => return self.defined_by_macro(&module, name),
                },
            }
        }
        Some(Target::Module(module))
    }

    /// Finds what one name means in a module.
    fn look_up(
        &self,
        module: &[String],
        name: &'a str,
        pending: &mut Pending<'a>,
    ) -> Option<Target<'a>> {
        let lookup = (module.to_vec(), name);
        if pending.contains(&lookup) {
            return None;
        }
        pending.push(lookup);
        let target = self
            .own_item(module, name)
            .or_else(|| self.imported_by_name(module, name, pending))
            .or_else(|| self.child(module, name).map(Target::Module))
            .or_else(|| self.imported_by_glob(module, name, pending));
        pending.pop();
        target
    }

    fn own_item(&self, module: &[String], name: &'a str) -> Option<Target<'a>> {
        let names = self.modules.get(module)?;
        names.items.contains(name).then_some(Target::Item(Definition { file: names.file, name }))
    }

    fn imported_by_name(
        &self,
        module: &[String],
        name: &str,
        pending: &mut Pending<'a>,
    ) -> Option<Target<'a>> {
        self.imports(module, name).iter().find_map(|path| self.follow(module, path, pending))
    }

    fn child(&self, module: &[String], name: &str) -> Option<Module> {
        let child = [module, &[name.to_owned()]].concat();
        self.modules.contains_key(&child[..]).then_some(child)
    }

    fn imported_by_glob(
        &self,
        module: &[String],
        name: &'a str,
        pending: &mut Pending<'a>,
    ) -> Option<Target<'a>> {
        // A name that is imported from another crate hides those that globs bring in.
        if !self.imports(module, name).is_empty() {
            return None;
        }
        self.imports(module, "*").iter().find_map(|path| {
            match self.follow(module, path, pending)? {
                Target::Module(source) => self.look_up(&source, name, pending),
                Target::Item(_) => None,
            }
        })
    }

    /// Takes a name that a module neither defines nor imports to be made there by a macro.
    fn defined_by_macro(&self, module: &[String], name: &'a str) -> Option<Target<'a>> {
        let file = self.modules.get(module)?.file;
        self.imports(module, name).is_empty().then_some(Target::Item(Definition { file, name }))
    }

    fn imports(&self, module: &[String], name: &str) -> &[&'a [String]] {
        let paths = self.modules.get(module).and_then(|names| names.imports.get(name));
        paths.map_or(&[], Vec::as_slice)
    }
}
