//! Getting in: credentials, TLS and permissions. No secret is ever shown.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use super::keys::{NKey, certificates, openssl};
use super::nats::Port;
use super::*;
use crate::isolation::host::Host;
use crate::workspace::{assert_explained, assert_verdict};

const MANUAL: &str = include_str!("../../../docs/cluster.md");
const SECRET: &str = "made-up-s3cret";

/// Writes a file, and returns the folder that keeps it alive and its path.
fn file(text: &str) -> (Workspace, String) {
    let folder = Workspace::new();
    let path = folder.write("nats.secret", text).display().to_string();
    (folder, path)
}

/// Asserts that a worker and a coordinator get in, and that neither shows or keeps `secret`.
#[track_caller]
fn assert_admitted(url: &str, flags: &[&str], secret: &str) {
    let workspace = one_student();
    let arguments = [&["grade", "--out", "out", "--nats", url], flags, &LONG_WAIT].concat();
    let coordinator = start(&workspace, &arguments);
    // This warning names the server.
    coordinator.await_output("no worker is there");
    let worker = Worker::with(url, "lab-1", flags);
    let ran = coordinator.finish();
    assert_verdict(&ran.row(), "AC");
    let shown = [ran.stdout, ran.stderr, worker.printed(), worker.log()].concat();
    assert!(!shown.contains(secret) && !shown.contains("refuses"), "{shown}");
    for entry in walkdir::WalkDir::new(workspace.path("")).into_iter().flatten() {
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        assert!(memchr::memmem::find(&bytes, secret.as_bytes()).is_none(), "{entry:?}");
    }
}

/// Asserts that every command that takes these flags stops with all of `phrases`, and without the secret.
#[track_caller]
fn assert_refused(url: &str, flags: &[&str], phrases: &[&str]) {
    let workspace = one_student();
    workspace.write("problems/sum/solutions/accepted/a.c", SUM_C);
    let serve = cfg!(feature = "web").then_some(&["serve", "--listen", "127.0.0.1:0"][..]);
    for command in [&["worker"][..], &["grade"], &["verify"]].into_iter().chain(serve) {
        let arguments = [command, &["--nats", url], flags].concat();
        let ran = Process::start(&mut workspace.command(&arguments)).finish();
        for phrase in phrases {
            assert_exits_with(&ran, 2, phrase);
        }
        assert!(!format!("{ran:?}").contains(SECRET), "{ran:?}");
    }
}

#[test]
fn a_bad_url_is_explained_and_not_quoted() {
    let host = Port::hold();
    for url in ["http://u:SECRET@HOST", "nats://HOST/?token=SECRET", "nats://u:SECRET@"] {
        let url = url.replace("SECRET", SECRET).replace("HOST", &host.host());
        assert_refused(&url, &[], &["nats://HOST:4222"]);
    }
}

#[test]
fn where_nothing_listens_the_error_names_the_server_and_how_to_start_one() {
    let port = Port::hold();
    let shown = format!("cannot connect to nats://{}", port.host());
    assert_refused(
        &format!("nats://u:{SECRET}@{}", port.host()),
        &[],
        &[&shown, "nats-server -js"],
    );
}

#[test]
fn a_file_that_is_absent_or_holds_something_else_is_named() {
    let port = Port::hold();
    let (_folder, prose) = file(&format!("My password:\n{SECRET}\n"));
    let refused = |flags: &[&str], phrases: &[&str]| assert_refused(&port.host(), flags, phrases);
    refused(&["--nats-credentials", SECRET], &["the name of a file that holds the secret"]);
    refused(&["--nats-credentials", &prose], &[&prose, "USER:PASSWORD"]);
    refused(&["--nats-ca", "absent"], &["cannot read absent"]);
    refused(&["--nats-ca", &prose], &[&prose, "PEM"]);
    refused(&["--nats-cert", &prose, "--nats-key", &prose], &[&prose, "PEM"]);
}

#[test]
fn a_secret_in_the_url_is_refused_where_programs_can_read_command_lines() {
    let workspace = one_student();
    let port = Port::hold();
    let url = format!("nats://u:{SECRET}@{}", port.host());
    for command in ["worker", "grade"] {
        let mut command = workspace.command(&[command, "--nats", &url]);
        let child = Host::WithoutUserNamespaces.spawn(command.stderr(Stdio::piped()));
        let ran = Ran::from_output(child.wait_with_output().unwrap());
        assert_exits_with(&ran, 2, "put it in a file for --nats-credentials");
    }
}

#[test]
fn a_server_that_says_it_is_open_to_the_network_is_warned_of() {
    for (host, has_login, is_warned) in
        [("0.0.0.0", false, true), ("0.0.0.0", true, false), ("127.0.0.1", false, false)]
    {
        let mock = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = mock.local_addr().unwrap().to_string();
        let info = json!({ "host": host, "auth_required": has_login, "jetstream": true,
            "max_payload": 1 << 20 });
        let log = std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut client = &mock.accept().unwrap().0;
                write!(client, "INFO {info}\r\n").unwrap();
                let lines = BufReader::new(client).lines().map_while(Result::ok);
                for _ in lines.filter(|line| line == "PING") {
                    let _ = client.write_all(b"PONG\r\n");
                }
            });
            Worker::with(&url, "lab-1", &[]).log()
        });
        assert_eq!(log.contains("asks for no credentials"), is_warned, "{info}: {log}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_that_is_unfit_is_refused_with_the_setting_that_helps() {
    let plain = Nats::bare("");
    let narrow = Nats::with("max_payload: 64KB");
    assert_refused(&plain.url, &[], &["has no JetStream", "nats-server -js"]);
    assert_refused(&narrow.url, &[], &["max_payload"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_admits_from_the_url_or_a_file_and_a_wrong_one_does_not() {
    let nats = Nats::with(&format!("authorization {{ user: judge, password: '{SECRET}/@:' }}"));
    let (_folder, path) = file(&format!("\u{FEFF}judge:{SECRET}/@:\r\n"));
    assert_admitted(&nats.url, &["--nats-credentials", &path], SECRET);
    assert_admitted(&format!("nats://judge:{SECRET}/@:@{}", nats.host()), &[], SECRET);
    let wrong = format!("nats://judge:{SECRET}@{}", nats.host());
    for url in [&wrong, &nats.url] {
        assert_refused(url, &[], &[&nats.url, "--nats-credentials"]);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_token_admits_to_whichever_of_several_servers_answers() {
    let nats = Nats::with(&format!("authorization {{ token: '{SECRET}' }}"));
    let dead = Port::hold();
    assert_admitted(&format!("nats://{SECRET}@{},{}", dead.host(), nats.host()), &[], SECRET);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn an_nkey_admits_and_another_does_not() {
    let [known, unknown] = [b'U'; 2].map(NKey::new);
    let nats = Nats::with(&format!("authorization {{ users: [{{ nkey: {} }}] }}", known.public));
    let [(_one, right), (_other, wrong)] = [&known, &unknown].map(|key| file(&key.seed));
    assert_admitted(&nats.url, &["--nats-credentials", &right], &known.seed);
    assert_refused(&nats.url, &["--nats-credentials", &wrong], &["right credentials"]);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_creds_file_admits() {
    let [operator, system, course, user] = b"OAAU".map(NKey::new);
    let limits = json!({ "subs": -1, "data": -1, "payload": -1, "conn": -1, "disk_storage": -1,
        "streams": -1, "consumer": -1 });
    let account = |key: &NKey, claims| {
        format!("{}: '{}'", key.public, operator.issue(key, "account", claims))
    };
    let nats = Nats::with(&format!(
        "operator: '{}'\nsystem_account: {}\nresolver: MEMORY\nresolver_preload: {{ {}, {} }}",
        operator.issue(&operator, "operator", json!({})),
        system.public,
        account(&system, json!({})),
        account(&course, json!({ "limits": limits })),
    ));
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n");
    let jwt = block("NATS USER JWT", course.issue(&user, "user", limits));
    let (_folder, path) = file(&(jwt + &block("USER NKEY SEED", user.seed.clone())));
    assert_admitted(&nats.url, &["--nats-credentials", &path], &user.seed);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_the_server_and_shows_it_our_certificate() {
    let folder = certificates();
    let [ca, other, server, server_key, client, key] =
        ["ca.pem", "other.pem", "server.pem", "server.key", "client.pem", "client.key"]
            .map(|name| folder.path(name).display().to_string());
    let serve = |more: &str| {
        let nats =
            Nats::with(&format!("tls {{ cert_file: '{server}', key_file: '{server_key}'{more} }}"));
        (format!("tls://{}", nats.host()), nats)
    };
    let secret = folder.read("client.key").lines().nth(1).unwrap().to_owned();
    let (url, _nats) = serve("");
    assert_admitted(&url, &["--nats-ca", &ca], &secret);
    assert_refused(&url, &["--nats-ca", &other], &["--nats-ca"]);
    assert_refused(&url, &[], &["--nats-ca"]);

    let (url, _nats) = serve(&format!(", ca_file: '{ca}', verify: true"));
    assert_admitted(&url, &["--nats-ca", &ca, "--nats-cert", &client, "--nats-key", &key], &secret);
    assert_refused(&url, &["--nats-ca", &ca], &["--nats-cert"]);
    let mismatched = ["--nats-ca", &ca, "--nats-cert", &client, "--nats-key", &server_key];
    assert_refused(&url, &mismatched, &["must be the key of"]);

    let plain = Nats::start();
    assert_refused(&format!("tls://{}", plain.host()), &[], &["TLS"]);
    assert_refused(&plain.url, &["--nats-ca", &ca], &["TLS"]);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn the_manuals_certificate_works_and_an_authoritys_own_is_explained() {
    let arguments = MANUAL.lines().find_map(|line| line.strip_prefix("openssl ")).unwrap();
    let arguments = arguments.replace("DNS:localhost", "IP:127.0.0.1");
    for is_right in [true, false] {
        let folder = Workspace::new();
        openssl(
            &folder,
            &if is_right { arguments.clone() } else { arguments.replace("FALSE", "TRUE") },
        );
        let [pem, key] =
            ["nats.pem", "nats.key"].map(|name| folder.path(name).display().to_string());
        let nats = Nats::with(&format!("tls {{ cert_file: '{pem}', key_file: '{key}' }}"));
        if is_right {
            assert_admitted(&nats.url, &["--nats-ca", &pem], SECRET);
        } else {
            assert_refused(&nats.url, &["--nats-ca", &pem], &["CA:FALSE"]);
        }
    }
}

#[test]
#[ignore = "needs nats-server"]
fn the_permissions_that_the_manual_lists_are_enough_and_a_missing_one_is_named() {
    let manual = MANUAL.replace('\n', " ");
    let lists = manual.split_once("must publish to").unwrap().1.split_once(". ").unwrap().0;
    let (publish, subscribe) = lists.split_once("subscribe to").unwrap();
    let [publish, subscribe] =
        [publish, subscribe].map(|list| list.split('`').skip(1).step_by(2).collect::<Vec<_>>());
    let serve = |publish: &[&str]| {
        let permissions =
            format!("permissions: {{ publish: {publish:?}, subscribe: {subscribe:?} }}");
        let user = format!("user: judge, password: '{SECRET}', {permissions}");
        let nats = Nats::with(&format!("authorization {{ users: [{{ {user} }}] }}"));
        (format!("nats://judge:{SECRET}@{}", nats.host()), nats)
    };
    let (url, _nats) = serve(&publish);
    assert_admitted(&url, &[], SECRET);
    let (url, _nats) = serve(&["tribunal.>"]);
    assert_exits_with(&start(&one_student(), &["grade", "--nats", &url]).finish(), 2, "$JS.API");
}

#[test]
#[ignore = "needs nats-server"]
fn a_submission_cannot_read_the_credentials_even_in_a_folder_that_it_is_shown() {
    let nats = Nats::with(&format!("authorization {{ token: '{SECRET}' }}"));
    let (folder, secret) = file(SECRET);
    let workspace = Workspace::new();
    let public = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(folder.path(""), public).unwrap();
    workspace.write("tribunal.toml", format!("{SHELL}paths = [{:?}]", folder.path("")));
    workspace
        .write("problems/cat/cases/1.in", folder.write("library", "a library").to_str().unwrap());
    workspace.write("problems/cat/cases/1.out", "a library");
    workspace.write("problems/cat/cases/2.in", &secret);
    workspace.write("problems/cat/cases/2.out", "nothing");
    workspace.write("submissions/student-a/cat.sh", "grep . $(cat) || echo nothing");
    let flags = ["--nats-credentials", &secret];
    let _worker =
        Worker::with(&nats.url, "lab-1", &[&flags[..], &["--languages", "shell"]].concat());
    let ran = coordinate(&workspace, &nats, &[&["grade"], &flags[..]].concat()).finish();
    assert_verdict(&ran.row(), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn jobs_that_workers_are_not_allowed_to_pull_are_given_up_with_the_reason() {
    let nats = Nats::with(
        "authorization { users: [{ user: teacher, password: a }, \
         { user: worker, password: b, permissions: { publish: ['tribunal.>'] } }] }",
    );
    let [teacher, worker] = ["teacher:a", "worker:b"].map(|who| format!("{who}@{}", nats.host()));
    let _worker = Worker::with(&worker, "lab-1", &[]);
    let ran = start(&one_student(), &["grade", "--nats", &teacher, "--nats-wait", "2s"]).finish();
    assert_explained(&ran.row(), "JE", "idle workers do not take them");
}
