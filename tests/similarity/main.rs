//! Similarity, on a class of model-written solutions to one problem and on copies of them.

mod disguise;

use std::path::Path;
use std::sync::LazyLock;

use disguise::disguise;
use tribunal::class::similarity::{Profile, StarterCode, rank, score_pairs};
use tribunal::config::Config;
use tribunal::language::{Catalog, read_sources, tokenize};
use tribunal::model::{
    Class, GradedStudent, JobResult, Outcome, Problem, Row, SimilarPair, Source, Student, Verdict,
    Work, Workflow,
};
use tribunal::sandbox::Isolation;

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

/// Returns a class with a student for each source, whose key is the source's name.
fn class(sources: &[Source]) -> Class {
    let students = sources.iter().map(|source| {
        let outcome = Outcome::without_cases(Verdict::Accepted, String::new());
        let mut result =
            JobResult::new(&Problem::default(), source.name.clone(), Isolation::None, outcome);
        result.problem = "square-snail".into();
        result.language =
            CATALOG.of_file(Path::new(&source.name)).map(|language| language.id.clone());
        let row = Row::new(result, Workflow::Judge);
        GradedStudent {
            student: Student { key: source.name.clone(), ..Default::default() },
            work: vec![Work { row, sources: vec![source.clone()] }],
            ..Default::default()
        }
    });
    Class { students: students.collect(), ..Default::default() }
}

#[test]
fn twenty_disguised_copies_rank_above_every_independent_pair() {
    let mut sources = originals();
    let copies: Vec<_> = (0..20).map(|seed| copy(&sources[seed], seed % 4, seed)).collect();
    sources.extend(copies);
    sources.extend(read("problems/square-snail/solutions"));
    sources.extend(read("submissions").into_iter().filter(|it| it.name.contains("square-snail")));

    let ranked = rank(&class(&sources), &[]);
    assert_eq!(ranked.iter().take_while(|pair| is_copy(pair)).count(), 20, "{ranked:#?}");
    assert_eq!(ranked, rank(&class(&sources), &[]));

    // The ranking leaves out low scores, so the independent pairs are scored directly.
    let mut independent = 0.0_f64;
    for family in [&[".c", ".cpp"][..], &[".py"]] {
        let pool: Vec<_> =
            sources.iter().filter(|s| family.iter().any(|end| s.name.ends_with(end))).collect();
        let profile =
            |source: &&Source| Profile::new(&[(*source).clone()], &StarterCode::default());
        for score in score_pairs(&pool.iter().map(profile).collect::<Vec<_>>(), 0.0) {
            if !related(score.pair.map(|index| pool[index].name.as_str())) {
                independent = independent.max(score.similarity);
            }
        }
    }
    let weakest = ranked[19].similarity;
    println!(
        "{} submissions: weakest copy {weakest}, others up to {independent:.3}",
        sources.len()
    );
    assert!(weakest > independent + 0.2, "{weakest} against {independent}");
}

#[test]
fn names_comments_layout_literals_types_and_order_make_no_difference() {
    let turtle = original("turtle.c");
    let ranked = rank(&class(&[copy(&turtle, 2, 1), turtle]), &[]);
    assert_eq!(ranked[0].similarity, 1.0);
}

#[test]
fn a_group_of_ten_copies_shows() {
    let mut sources = originals();
    sources.extend((0..9).map(|seed| copy(&original("walls.c"), seed % 4, seed)));
    let ranked = rank(&class(&sources), &[]);
    assert_eq!(ranked.iter().take_while(|pair| is_copy(pair)).count(), 45);
}

#[test]
fn a_huge_group_neither_floods_the_list_nor_hides_another_pair() {
    let walls = original("walls.c");
    let peel = original("peel.c");
    let mut sources = originals();
    sources.extend((0..25).map(|seed| copy(&walls, 0, seed)));
    sources.push(copy(&peel, 3, 1));
    let ranked = rank(&class(&sources), &[]);
    assert_eq!(ranked.len(), 200);
    assert!(ranked.iter().any(|pair| pair.students == ["peel.c", "1~peel.c"]));
}

#[test]
fn starter_code_and_what_the_whole_class_has_are_discounted() {
    let given = original("objects.py");
    let own = originals().into_iter().filter(|s| s.name.ends_with(".py") && *s != given);
    let sources: Vec<_> = own.map(|s| source(&s.name, &(given.text.clone() + &s.text))).collect();
    assert_eq!(rank(&class(&sources[..2]), &[]).len(), 1);
    assert_eq!(rank(&class(&sources[..2]), &[given]), []);
    assert_eq!(rank(&class(&sources), &[]), []);
}

#[test]
fn tiny_and_empty_programs_are_no_lead() {
    let sum = "a, b = map(int, input().split())\nprint(a + b)\n";
    let sources =
        [source("a.py", sum), source("b.py", sum), source("c.py", ""), source("d.py", "")];
    assert_eq!(rank(&class(&sources), &[]), []);
}

#[test]
fn passages_give_the_lines_on_both_sides_even_from_c_to_cpp() {
    let peel = original("peel.c");
    let moved = source("moved.cpp", &("// note\n".repeat(7) + &peel.text));
    let ranked = rank(&class(&[peel, moved]), &[]);
    let lines: Vec<_> =
        ranked[0].passages.iter().map(|sides| sides.map(|s| (s.first_line, s.last_line))).collect();
    assert_eq!(lines, [[(2, 22), (9, 29)]]);
}
