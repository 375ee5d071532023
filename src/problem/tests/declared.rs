//! Shapes, generators and declared cases in `problem.toml`.

use super::{Tree, assert_mentions, names};
use crate::model::InputSource;

const HEAD: &str = "reference = 'a.c'\ngenerator = { program = 'gen.c', args = 'x' }\n";

fn tree(files: &str, manifest: &str) -> Tree {
    Tree::of(&format!("a.c gen.c {files}")).with("problem.toml", manifest)
}

#[test]
fn declared_cases_stand_where_their_files_would() {
    let tables = "cases = [{name = 'Big/2'}, {name = 'new/r', count = 2}, {name = 'samples/1'}, {name = 'big/3'}]";
    let tree = tree(
        "cases/big/1.in cases/big/1.out cases/big/3.in cases/big/3.out",
        &format!("{HEAD}{tables}"),
    );
    let problem = tree.load().unwrap();
    assert_eq!(names(&problem), "sample/1 big/1 big/2 big/3 new/r-1 new/r-2");
    let points: Vec<_> =
        problem.spec.scoring.root.groups.iter().map(|group| group.points).collect();
    assert_eq!(points, [0.0, 60.0, 40.0]);
    let seeds: Vec<_> =
        problem.declared().map(|(declared, index)| (index, declared.seed)).collect();
    assert_eq!(seeds, [(2, 1), (4, 1), (5, 2), (0, 1)]);
}

#[test]
fn a_declared_case_is_written_out_where_it_hides_no_other() {
    for (files, input) in [
        ("", "cases/x.in"),
        ("1.in 1.out", "x.in"),
        ("tests/1.in tests/1.out", "tests/x.in"),
        ("Cases/1.in Cases/1.out", "Cases/x.in"),
    ] {
        let tree = tree(files, &format!("{HEAD}[[cases]]\nname = 'x'"));
        assert_eq!(
            tree.relative(tree.load().unwrap().spec.cases.last().unwrap().input.display()),
            input
        );
    }
}

#[test]
fn arguments_follow_the_generators_unless_the_table_has_its_own_program() {
    let tables = "cases = [{name = 'a', args = 'y'}, {name = 'b', program = 'a.c', args = 'y'}]";
    let problem = tree("", &format!("{HEAD}{tables}")).load().unwrap();
    let args = problem.authoring.declarations.iter().map(|declared| match &declared.source {
        InputSource::Program(call) => call.args.join(" "),
        InputSource::Shape { .. } => panic!("there is no shape"),
    });
    assert_eq!(args.collect::<Vec<_>>(), ["x y", "y"]);
}

#[test]
fn a_table_that_cannot_be_followed_is_refused_in_place() {
    for (head, table, message) in [
        (HEAD, "name = '../x'", "invalid name"),
        (HEAD, "name = 'in/x'", "means something else"),
        (HEAD, "name = 'x'\ncount = 0", "invalid number"),
        (HEAD, "name = 'x'\ncount = 9000000000000", "invalid number"),
        (HEAD, "name = 'x'\n[[cases]]\nname = 'X'", "two cases"),
        (HEAD, "name = 'x'\npin = 'abc'", "invalid pin"),
        (HEAD, "name = 'x'\nsed = 1", "did you mean `seed`"),
        (HEAD, "name = 'x'\nargs = 'a'\nscale = 1", "not both"),
        (HEAD, "name = 'x'\nbounds = 'n = 1'", "there is none"),
        ("reference = 'a.c'\n", "name = 'x'", "nothing says how"),
        ("reference = 'a.c'\n", "name = 'x'\nargs = 'a'", "for a generator"),
        ("generator = 'gen.c'\n", "name = 'x'", "needs a reference"),
        ("generator = 'gem.c'\n", "name = 'x'", "did you mean `gen.c`"),
    ] {
        let error = tree("", &format!("{head}[[cases]]\n{table}")).error();
        assert_mentions(&error, &[message, "problem.toml:"]);
    }
}

#[test]
fn an_error_in_a_shape_is_shown_where_it_is_written() {
    let files = "cases/Small/1.in cases/Small/1.out";
    for (manifest, position) in [
        ("shape = \"\"\"\r\nN: 1..9\r\na: 1..Q\r\n\"\"\"", "problem.toml:3:7"),
        ("shape = \"N: 1..9\\na: 1..Q\"", "problem.toml:1:25"),
        ("shape = 'N: 1..9'\n[groups.small]\nbounds = 'Q <= 3'", "problem.toml:3:11"),
        ("shape = 'Q: 1..9'\n[function]\nparams = 'n: int'\nreturns = 'int'", "problem.toml:1:10"),
    ] {
        let tree =
            tree(files, manifest).with("cases/Small/1.in", "1").with("cases/Small/1.out", "1");
        assert_mentions(&tree.error(), &["`Q`", position]);
    }
}

#[test]
fn a_case_by_shape_keeps_within_its_groups_bounds() {
    let manifest = "reference = 'a.c'\nshape = 'N: 1..100'\ngroups.small.bounds = 'N <= 7'\n[[cases]]\nname = 'Small/a'\nbounds = 'N >= 7'\nscale = 'small'";
    let problem = tree("", manifest).load().unwrap();
    let InputSource::Shape { shape, scale } = &problem.authoring.declarations[0].source else {
        panic!()
    };
    assert_eq!(shape.generate(1, 100).unwrap(), b"7\n".to_vec());
    assert_eq!(*scale, 25);
    assert_mentions(&tree("", &manifest.replace("'small'", "101")).error(), &["invalid scale"]);
}
