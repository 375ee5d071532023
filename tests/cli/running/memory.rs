//! Memory is what a program touches, however its runtime asks for it.

use serde_json::Value;

use super::{C_PRELUDE, c, compile, go, java};
use crate::workspace::{Ran, SUM_C, Workspace, assert_explained, assert_verdict};

fn judge(mib: u64, name: &str, source: &str) -> Value {
    Workspace::with_sum(&format!("time_limit = 10\nmemory_limit = {mib}")).judge(name, source)
}

fn reported_mib(row: &Value) -> u64 {
    row["cases"][0]["memory_kib"].as_u64().unwrap() / 1024
}

/// The source would touch 300 MiB. The margin allows for a sampler that waits for a processor.
#[track_caller]
fn assert_stopped_early(name: &str, source: &str) {
    let row = judge(64, name, source);
    assert_verdict(&row, "MLE");
    assert!(reported_mib(&row) < 250, "{row:#}");
}

#[track_caller]
fn assert_huge_request_is_mle(name: &str, source: &str) {
    assert_verdict(&judge(256, name, source), "MLE");
}

#[test]
fn a_hog_in_c_is_mle_and_stopped_early() {
    assert_stopped_early("heap.c", &c("hog((void *) 300);"));
    assert_stopped_early("global.c", &c("static char all[300 * MIB]; touch(all, 300);"));
}

#[test]
fn a_hog_in_rust_is_mle_and_stopped_early() {
    let source = "fn main() { let mut all = Vec::new();
        for _ in 0..300 { all.push(vec![1u8; 1 << 20]); } std::hint::black_box(all); }";
    assert_stopped_early("hog.rs", source);
}

#[test]
#[ignore = "needs g++"]
fn a_hog_in_cpp_is_mle_and_stopped_early() {
    let source = "#include <vector>\nstd::vector<char> all(300 << 20, 1);\nint main() {}";
    assert_stopped_early("hog.cpp", source);
}

#[test]
#[ignore = "needs a JDK"]
fn a_hog_in_java_is_mle_and_stopped_early() {
    let body = "java.util.List<byte[]> all = new java.util.ArrayList<>();
        for (int i = 0; i < 300; i++) all.add(new byte[1 << 20]);";
    assert_stopped_early("Main.java", &java(body));
}

#[test]
#[ignore = "needs python3"]
fn a_hog_in_python_is_mle_and_stopped_early() {
    assert_stopped_early("hog.py", "all = [b'x' * 2**20 for _ in range(300)]");
}

#[test]
#[ignore = "needs node"]
fn a_hog_in_javascript_is_mle_and_stopped_early() {
    let source = "const all = []; while (all.length < 3000) all.push(Array(13000).fill(0.5));";
    assert_stopped_early("hog.js", source);
}

#[test]
#[ignore = "needs go"]
fn a_hog_in_go_is_mle_and_stopped_early() {
    let body = "var all [][]byte; for len(all) < 300 { b := make([]byte, 1<<20)
        for i := 0; i < len(b); i += 4096 { b[i] = 1 }; all = append(all, b) }; fmt.Println(len(all))";
    assert_stopped_early("hog.go", &go(body));
}

#[test]
fn a_global_array_too_large_to_load_or_link_is_mle() {
    let one = "static char all[40000 * MIB]; touch(all, 40000);";
    assert_huge_request_is_mle("one.c", &c(one));
    let two = "char a[40000 * MIB], b[40000 * MIB];\nint main() { touch(a, 999); touch(b, 999); }";
    assert_huge_request_is_mle("two.c", &format!("{C_PRELUDE}{two}"));
}

#[test]
fn a_null_pointer_from_malloc_is_re() {
    assert_explained(&judge(256, "null.c", &c("touch(malloc(1L << 60), 1);")), "RE", "SIGSEGV");
}

#[test]
fn a_huge_request_in_rust_is_mle() {
    let source = "fn main() { std::hint::black_box(vec![1i32; 100_000_000_000]); }";
    assert_huge_request_is_mle("huge.rs", source);
}

#[test]
#[ignore = "needs g++"]
fn a_huge_request_in_cpp_is_mle() {
    let source =
        "int main() { long n = 1e11; volatile int *a = new int[n]; while (n--) a[n] = 1; }";
    assert_huge_request_is_mle("huge.cpp", source);
}

#[test]
#[ignore = "needs a JDK"]
fn a_huge_request_in_java_is_mle() {
    assert_huge_request_is_mle("Main.java", &java("long[] all = new long[2_000_000_000];"));
}

#[test]
#[ignore = "needs python3"]
fn a_huge_request_in_python_is_mle() {
    assert_huge_request_is_mle("huge.py", "[0] * 10**11");
}

#[test]
#[ignore = "needs node"]
fn a_huge_request_in_javascript_is_mle() {
    assert_huge_request_is_mle("typed.js", "new Int32Array(1e11).fill(1);");
    assert_huge_request_is_mle("string.js", "'x'.repeat(1e11);");
}

#[test]
#[ignore = "needs go"]
fn a_huge_request_in_go_is_mle() {
    let body = "all := make([]int, 1e11); for i := range all { all[i] = i }; fmt.Println(all[5])";
    assert_huge_request_is_mle("huge.go", &go(body));
}

#[test]
fn tribunals_own_memory_is_not_charged_to_the_program() {
    let sum = Workspace::with_sum("memory_limit = 32");
    let ballast = r#"__attribute__((constructor)) void load(void) {
        unsetenv("LD_PRELOAD"); hog((void *) 500); fputs("ballast is held\n", stderr); }"#;
    let ballast = compile(&sum, "ballast", &format!("{C_PRELUDE}{ballast}"), &["-shared", "-fPIC"]);
    sum.write("sum.c", SUM_C);
    let mut tribunal = sum.command(&["judge", "--format", "json", "sum", "sum.c"]);
    let ran = Ran::of(tribunal.env("LD_PRELOAD", ballast));
    assert!(ran.stderr.contains("ballast is held"), "{ran:?}");
    assert_verdict(&ran.row(), "AC");
    assert!(reported_mib(&ran.row()) < 16, "{ran:?}");
}

#[test]
fn a_limit_below_the_sandboxs_own_memory_can_be_met_and_missed() {
    assert_verdict(&judge(3, "sum.c", SUM_C), "AC");
    assert_verdict(
        &judge(3, "hog.c", &format!("{C_PRELUDE}int main() {{ hog((void *) 40); }}")),
        "MLE",
    );
}

#[test]
fn a_thread_that_outlives_main_is_still_stopped() {
    let late = "void *late(void *mib) { usleep(50000); return hog(mib); }
        int main() { pthread_t t; pthread_create(&t, 0, late, (void *) 300); pthread_exit(0); }";
    assert_stopped_early("late.c", &format!("{C_PRELUDE}{late}"));
}

#[test]
fn pages_that_forked_children_share_count_once() {
    let body = r#"hog((void *) 40);
        for (int i = 0; i < 4; i++) if (!fork()) { usleep(200000); _exit(0); }
        while (wait(0) > 0); puts("5");"#;
    assert_verdict(&judge(64, "share.c", &c(body)), "AC");
}

#[test]
fn the_private_pages_of_several_processes_add_up() {
    assert_verdict(&judge(64, "add.c", &c("fork(); hog((void *) 40); sleep(10);")), "MLE");
}

#[test]
fn sum_in_rust_fits_in_128_mib() {
    let source = r#"fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", text.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()); }"#;
    assert_verdict(&judge(128, "sum.rs", source), "AC");
}

#[test]
#[ignore = "needs g++"]
fn sum_in_cpp_fits_in_128_mib() {
    assert_verdict(&judge(128, "sum.cpp", SUM_C), "AC");
}

#[test]
#[ignore = "needs a JDK"]
fn sum_in_java_fits_in_128_mib_and_a_100_mib_array_in_256() {
    let body = "java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());";
    assert_verdict(&judge(128, "Main.java", &java(body)), "AC");
    let body =
        "int[] a = new int[25 << 20]; java.util.Arrays.fill(a, 5); System.out.println(a[9]);";
    assert_verdict(&judge(256, "Main.java", &java(body)), "AC");
}

#[test]
#[ignore = "needs python3"]
fn sum_in_python_fits_in_128_mib() {
    assert_verdict(&judge(128, "sum.py", "print(sum(map(int, input().split())))"), "AC");
}

#[test]
#[ignore = "needs node"]
fn sum_in_javascript_fits_in_128_mib() {
    let source =
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b);";
    assert_verdict(&judge(128, "sum.js", source), "AC");
}

#[test]
#[ignore = "needs go"]
fn sum_in_go_fits_in_128_mib() {
    let source = go("var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b)");
    assert_verdict(&judge(128, "sum.go", &source), "AC");
}
