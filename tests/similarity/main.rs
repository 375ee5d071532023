//! Similarity, on a class of model-written solutions to one problem and on copies of them.

mod disguise;

use std::path::Path;
use std::sync::LazyLock;

use disguise::disguise;
use tribunal::class::similarity::{Entry, Search};
use tribunal::config::Config;
use tribunal::language::{Catalog, read_sources, tokenize};
use tribunal::model::{Likeness, SimilarPair, Similarity, Source};

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&Config::default()).unwrap());

fn source(name: &str, text: &str) -> Source {
    let tokens = tokenize(text, CATALOG.of_file(Path::new(name)).unwrap());
    Source { name: name.into(), text: text.into(), tokens }
}

fn read(folder: &str) -> Vec<Source> {
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &CATALOG)
}

fn originals() -> Vec<Source> {
    read("tests/similarity/square-snail")
}

fn original(name: &str) -> Source {
    originals().into_iter().find(|source| source.name == name).unwrap()
}

/// Returns a disguised copy. Its name is that of the original, after a prefix that ends in `~`.
fn copy(original: &Source, level: usize, seed: usize) -> Source {
    source(&format!("{seed}~{}", original.name), &disguise(original, level, seed))
}

/// Returns whether two names come from the same original.
fn related(names: [&str; 2]) -> bool {
    names[0].rsplit('~').next() == names[1].rsplit('~').next()
}

fn is_copy(pair: &SimilarPair) -> bool {
    related([&pair.students[0], &pair.students[1]])
}

fn search() -> Search<'static> {
    Search { catalog: &CATALOG, starter: &[], archive: &[], min_score: None }
}

/// Makes a student of each source, whose key is the source's name.
fn entries<'a>(problem: &'a str, sources: &'a [Source]) -> Vec<Entry<'a>> {
    sources.chunks(1).map(|sources| Entry { problem, name: &sources[0].name, sources }).collect()
}

fn find(sources: &[Source]) -> Similarity {
    search().run(&entries("snail", sources))
}

#[test]
fn twenty_disguised_copies_are_listed_and_no_independent_pair() {
    let mut sources = originals();
    let copies: Vec<_> = (0..20).map(|seed| copy(&sources[seed], seed % 4, seed)).collect();
    sources.extend(copies);

    let found = find(&sources);
    assert!(found.pairs.len() == 20 && found.pairs.iter().all(is_copy), "{:#?}", found.groups);
    assert_eq!(found, find(&sources));
}

#[test]
fn names_comments_layout_literals_types_and_order_make_no_difference() {
    let turtle = original("turtle.c");
    assert_eq!(find(&[copy(&turtle, 2, 1), turtle]).pairs[0].similarity, 1.0);
}

const JAVA: &str = "class A { static int sum(int[] all, int limit) {
    int total = 0;
    for (int i = 0; i < all.length; i++) {
        if (all[i] % 2 == 0 && all[i] < limit * 3) total += all[i] * all[i];
        while (total > 1000 + i) total = total / 7 - limit;
    }
    for (int j = limit; j > 0; j--) if (all[j] > total) total -= all[j] + j;
    return Math.max(total, limit - 1);
} }";

#[test]
fn inserted_statements_and_extracted_variables_make_no_difference() {
    let inserted = JAVA.replace(";\n", ";\nint count = 0; count++; String[] words;\n");
    let refactored = JAVA
        .replace("class A {", "class Limits { static final int BASE = 1000; } class A {")
        .replace("> 1000", "> Limits.BASE")
        .replace("int total = 0;", "int zero = 0; int total = zero;")
        .replace(
            "if (all[i] % 2 == 0 &&",
            "Optional<Boolean> even = Optional.of(all[i] % 2 == 0);\nif (even.get() &&",
        );
    for disguised in [inserted, refactored] {
        let renamed = disguised.replace("total", "t").replace("all", "xs").replace("limit", "n");
        let found = find(&[source("a.java", JAVA), source("b.java", &renamed)]);
        assert!(found.pairs[0].similarity > 0.95, "{renamed}\n{:?}", found.pairs);
    }
}

#[test]
fn ten_copies_are_one_group() {
    let mut sources = originals();
    sources.extend((0..9).map(|seed| copy(&original("walls.c"), seed % 4, seed)));
    let found = find(&sources);
    assert_eq!(found.pairs.iter().take_while(|pair| is_copy(pair)).count(), 45);
    assert_eq!(found.groups[0].members.len(), 10);
}

#[test]
fn a_huge_group_hides_no_other_pair_of_its_problem_or_another() {
    let walls = original("walls.c");
    let peel = original("peel.c");
    let mut sources = originals();
    sources.extend((0..200).map(|n| source(&format!("{n}.c"), &format!("// {n}\n{}", walls.text))));
    let pair = [copy(&peel, 3, 1), peel];
    sources.push(pair[0].clone());
    let found = search().run(&[entries("snail", &sources), entries("other", &pair)].concat());
    let mut sizes: Vec<_> =
        found.groups.iter().map(|it| (&*it.problem, it.members.len())).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [("other", 2), ("snail", 2), ("snail", 201)]);
}

#[test]
fn starter_code_and_what_the_whole_class_has_are_discounted() {
    let given = original("objects.py");
    let own = originals().into_iter().filter(|s| s.name.ends_with(".py") && *s != given);
    let sources: Vec<_> = own.map(|s| source(&s.name, &(given.text.clone() + &s.text))).collect();
    assert_eq!(find(&sources[..2]).pairs.len(), 1);
    let with_starter = Search { starter: &[given], ..search() };
    assert_eq!(with_starter.run(&entries("", &sources[..2])).pairs, []);
    assert_eq!(find(&sources).pairs, []);
}

#[test]
fn identical_and_trivially_changed_files_are_listed_however_short() {
    let likeness = |first: &str, second: &str| {
        let found = find(&[source("a.py", first), source("b.py", second)]);
        found.pairs.first().map(|pair| (pair.likeness, pair.similarity))
    };
    let short = "a = int(input())\nprint(max(a, 1))\n";
    assert_eq!(likeness(short, &short.replace('\n', "\r\n")), Some((Likeness::Identical, 1.0)));
    let changed = "# mine\nn=int( input() )\n\nprint(max(n,1))";
    assert_eq!(likeness(short, changed), Some((Likeness::TriviallyChanged, 1.0)));
    assert_eq!(likeness(short, &short.replace("max", "min")), None);
    assert_eq!(likeness("", ""), None);

    let both = [source("a.py", short), source("b.py", short)];
    let with_starter = Search { starter: &[source("given.py", changed)], ..search() };
    assert_eq!(with_starter.run(&entries("", &both)).pairs, []);
}

#[test]
fn one_shared_file_is_a_group_that_joins_no_others() {
    let shared = source("util.c", "int twice(int n) { return 2 * n; }");
    let first = [original("peel.c"), shared.clone()];
    let second = [original("walls.c"), shared];
    let entry = |name, sources| Entry { problem: "", name, sources };
    let found = search().run(&[entry("a", &first), entry("b", &second)]);
    assert_eq!(found.pairs[0].likeness, Likeness::SameFile);
    assert_eq!((found.groups.len(), found.groups[0].file.as_deref()), (1, Some("util.c")));
}

#[test]
fn an_archive_is_compared_with_the_class_and_not_with_itself() {
    let peel = original("peel.c");
    let archive = [copy(&peel, 3, 1), copy(&original("walls.c"), 0, 1), original("walls.c")];
    let found =
        Search { archive: &archive, ..search() }.run(&entries("", &[peel, original("turtle.c")]));
    let [pair] = &found.pairs[..] else { panic!("{:?}", found.pairs) };
    assert!(pair.is_with_archive && pair.students == ["peel.c", "1~peel.c"]);
}

#[test]
fn a_score_of_zero_lists_every_pair() {
    let sources = originals();
    let found = Search { min_score: Some(0.0), ..search() }.run(&entries("", &sources));
    assert_eq!(found.pairs.len(), sources.len() * (sources.len() - 1) / 2);
}

#[test]
fn passages_give_the_lines_on_both_sides_even_from_c_to_cpp() {
    let peel = original("peel.c");
    let moved = source("moved.cpp", &("// note\n".repeat(7) + &peel.text));
    let passages = &find(&[peel, moved]).pairs[0].passages;
    let lines: Vec<_> =
        passages.iter().map(|sides| sides.map(|s| (s.first_line, s.last_line))).collect();
    assert_eq!(lines, [[(2, 22), (9, 29)]]);
}

#[test]
fn any_piece_of_a_source_can_be_compared() {
    for whole in originals().into_iter().step_by(3) {
        let cuts = (0..whole.text.len()).step_by(41).map(|at| whole.text.floor_char_boundary(at));
        let pieces = cuts.flat_map(|at| [&whole.text[..at], &whole.text[at..]]);
        let sources: Vec<_> = pieces.map(|piece| source(&whole.name, piece)).collect();
        assert!(find(&sources).pairs.iter().all(|pair| (0.0..=1.0).contains(&pair.similarity)));
    }
}

#[test]
fn a_shared_file_is_found_beside_larger_files_of_another_language() {
    let shared = source("twice.py", "def twice(n):\n    return 2 * n\n");
    let first = [original("peel.c"), shared.clone()];
    let second = [shared];
    let entry = |name, sources| Entry { problem: "", name, sources };
    for min_score in [None, Some(0.0)] {
        let found =
            Search { min_score, ..search() }.run(&[entry("a", &first), entry("b", &second)]);
        assert_eq!(Vec::from_iter(found.pairs.iter().map(|it| it.likeness)), [Likeness::SameFile]);
    }
}
