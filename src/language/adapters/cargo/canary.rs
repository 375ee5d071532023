// Tribunal adds this to each file of tests. It must fail, and does only if each assertion does.
#[test]
#[allow(warnings, clippy::all)]
fn tribunal_canary_Unique() {
    let assertions: [fn(); 3] = [|| assert!(false), || assert_eq!(1, 2), || assert_ne!(1, 1)];
    if assertions.iter().all(|assertion| ::std::panic::catch_unwind(assertion).is_err()) {
        ::std::panic::resume_unwind(::std::boxed::Box::new(()));
    }
}
