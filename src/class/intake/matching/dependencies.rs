//! Finds which of a student's files another one needs, from the outlines of their code (the names
//! that each imports, declares and uses; see `outline`).
//!
//! A file needs another if it imports it by name. In a linked language such as C or Java, it also
//! needs a file that defines a name which it uses and does not define itself. Throughout, `user` is
//! the file that may need something, and `provider` is the file that may supply it.

use std::cmp::Reverse;

use super::attempt_file::{AttemptFile, files_where};
use crate::class::intake::file_names::{file_name, stem};

/// A file with one of these stems is imported by the name of its folder.
const PACKAGE_ROOT_STEMS: [&str; 3] = ["__init__", "mod", "index"];

/// Returns whether `user` seems to need `provider` directly.
pub fn depends_on(user: &AttemptFile, provider: &AttemptFile) -> bool {
    user != provider
        && (imports(user, provider)
            || linked_names(user, provider).next().is_some()
            || uses_globals_or_methods(user, provider))
}

/// Returns the other `candidates` that the `chosen` files of `problem` need, directly or through
/// each other. Of several files with the same name, only the nearest is taken.
pub fn find_dependencies<'a>(
    chosen: &[&'a AttemptFile<'a>],
    candidates: &[&'a AttemptFile<'a>],
    problem: usize,
) -> Vec<&'a AttemptFile<'a>> {
    let is_separate_program = |file: &AttemptFile| !file.may_belong_to(problem) || file.has_main();
    let mut included = chosen.to_vec();
    let mut unvisited = chosen.to_vec();
    let mut remaining = files_where(candidates, |file| !chosen.contains(&file));

    while let Some(user) = unvisited.pop() {
        let mut providers = files_where(&remaining, |file| depends_on(user, file));
        // A definition is looked for in plain helpers first, and in the nearest of them first.
        providers.sort_by_key(|file| {
            let shared_parts = file.name.iter().zip(user.name).take_while(|(a, b)| a == b).count();
            let is_last_resort = file.is_linked() && is_separate_program(file);
            (is_last_resort, Reverse(shared_parts), file.name.iter().count())
        });

        for provider in providers {
            let has_namesake = !is_package_root(provider)
                && included.iter().any(|file| file.name.file_name() == provider.name.file_name());
            if has_namesake
                || (is_separate_program(provider) && !certainly_needs(user, provider, &included))
            {
                continue;
            }
            included.push(provider);
            unvisited.push(provider);
            remaining.retain(|&file| file != provider);
        }
    }
    included.split_off(chosen.len())
}

/// Applies the stricter test for a provider that is a program in its own right. A name that the two
/// files share by chance is not enough, and nor is a name that an `included` file defines too.
fn certainly_needs(user: &AttemptFile, provider: &AttemptFile, included: &[&AttemptFile]) -> bool {
    let is_needed = |name: &String| {
        let is_referred_to = user.outline().unqualified_names.contains(name)
            || user.outline().imported_modules.contains(name)
            || provider.outline().extension_functions.contains(name);
        let is_supplied = included.iter().any(|file| file.outline().exported_names.contains(name));
        // C can call another file's function only through a prototype.
        let has_prototype = included.iter().any(|&file| {
            (file == user || file.is_header()) && file.outline().prototypes.contains(name)
        });
        is_referred_to && !is_supplied && (has_prototype || !provider.is_c())
    };
    imports(user, provider) || linked_names(user, provider).any(is_needed)
}

/// Returns whether `user` asks for `provider` by name. Any string may name a data file, but only
/// an import names code.
fn imports(user: &AttemptFile, provider: &AttemptFile) -> bool {
    let name = &*file_name(provider.name);
    if !provider.is_code() {
        user.outline().quoted_file_names.contains(name)
    } else if user.outline().imported_files.contains(name) {
        true
    } else if provider.is_c() {
        includes_header_of(user, provider) && !provider.has_main()
    } else {
        share_language(user, provider) && !provider.is_linked() && imports_module(user, provider)
    }
}

/// Returns whether `user` includes a header such as `list.h`, where `provider` is `list.c`.
fn includes_header_of(user: &AttemptFile, provider: &AttemptFile) -> bool {
    // A header in angle brackets is the system's, unless the student has a file of that name.
    let is_students = |header: &str| {
        user.outline().quoted_file_names.contains(header)
            || user.all_items.iter().any(|item| file_name(&item.name) == header)
    };
    user.outline().imported_files.iter().any(|header| {
        stem(header) == stem(provider.name) && header.contains(".h") && is_students(header)
    })
}

fn imports_module(user: &AttemptFile, provider: &AttemptFile) -> bool {
    let mut path = provider.name;
    let mut module = stem(path);
    if is_package_root(provider) {
        path = path.parent().unwrap_or(path);
        module = file_name(path).into_owned();
    }
    let package = file_name(path.parent().unwrap_or(path));

    let outline = user.outline();
    outline.imported_modules.contains(&module)
        || outline.imported_files.contains(&module)
        || (outline.imported_members.contains(&module)
            && outline.imported_modules.contains(&*package))
}

/// Returns the types and functions that `user` could take from `provider` without an import.
fn linked_names<'a>(
    user: &'a AttemptFile,
    provider: &'a AttemptFile,
) -> impl Iterator<Item = &'a String> {
    // Outside the JVM, a second `main` would break the build.
    let can_link = share_language(user, provider)
        && provider.is_linked()
        && (provider.is_jvm() || !provider.has_main());
    let exported =
        if can_link { provider.outline().exported_names.iter() } else { Default::default() };
    exported.filter(|name| user.outline().lacks_definition_of(name))
}

/// Returns whether `provider`, which has no `main`, defines a variable that `user` uses, or methods
/// for a type that `user` defines.
fn uses_globals_or_methods(user: &AttemptFile, provider: &AttemptFile) -> bool {
    if !share_language(user, provider) || !provider.is_linked() || provider.has_main() {
        return false;
    }
    provider.outline().global_names.iter().any(|name| user.outline().lacks_definition_of(name))
        || !provider.outline().receiver_types.is_disjoint(&user.outline().defined_names)
}

fn share_language(a: &AttemptFile, b: &AttemptFile) -> bool {
    a.language.zip(b.language).is_some_and(|(a, b)| a.id == b.id)
}

fn is_package_root(file: &AttemptFile) -> bool {
    PACKAGE_ROOT_STEMS.contains(&&*stem(file.name))
}
