//! `tribunal serve`

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::flags::RunFlags;
use super::nats::NatsFlags;
use super::{Exit, console};
use crate::problem::path_or_id;
use crate::report::wording::counted;
use crate::web::store::{self, Invitation, Store};
use crate::web::{Options, PublicUrl, Server, Sources, reset_password};

/// After this, a submission that no worker can take is set aside until one can.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Problems, folders of problems, or ids under problems/
    #[arg(value_name = "PATH", default_value = "problems")]
    paths: Vec<PathBuf>,
    /// Where to listen: a port, or a host and port; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = parse_address)]
    listen: SocketAddr,
    /// The folder that keeps accounts and submissions
    #[arg(long, value_name = "DIR", default_value = "tribunal-data")]
    data: PathBuf,
    /// Serve a class: everyone logs in, and students see only their own work
    #[arg(long)]
    accounts: bool,
    /// The address at which a proxy on this machine shows the judge
    #[arg(long, requires = "accounts")]
    url: Option<PublicUrl>,
    /// Save the problems that the Competitive Companion extension sends, into the first PATH
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "10043")]
    companion: Option<u16>,
    /// Copy the database to a new file and exit; a server may be running
    #[arg(long, value_name = "FILE", group = "chore")]
    backup: Option<PathBuf>,
    /// Print a new password for an account and exit; a server may be running
    #[arg(long, value_name = "NAME", group = "chore")]
    reset_password: Option<String>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    cluster: NatsFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let unusable = || format!("cannot use {}", args.data.join(store::FILE_NAME).display());
    if let Some(file) = &args.backup {
        ensure!(!file.exists(), "{} exists; name a new file for the backup", file.display());
        let copied = Store::visit(&args.data).with_context(unusable)?.back_up(file);
        copied.with_context(|| format!("cannot write the backup {}", file.display()))?;
        console::note(&format!("wrote {}", file.display()));
        return Ok(Exit::Success);
    }
    if let Some(name) = &args.reset_password {
        let store = Store::visit(&args.data).with_context(unusable)?;
        let (account, _) =
            store.account_named(name)?.with_context(|| format!("no account is named `{name}`"))?;
        console::print(&format!("{}\n", reset_password(&store, &account)?))?;
        return Ok(Exit::Success);
    }

    ensure!(
        args.accounts || args.listen.ip().to_canonical().is_loopback(),
        "anyone who can reach {} could run programs and read every case; add --accounts",
        args.listen
    );
    let paths = problem_paths(&args)?;
    let config = args.run.config(&paths[0])?;
    let mut engine = args.run.engine(&config, args.run.cache()?)?;
    args.cluster.delegate(&mut engine, &config, PATIENCE)?;
    if args.accounts {
        engine.builder.sandbox.caveats().iter().for_each(|caveat| console::warn(caveat));
    }
    let listener = bind(args.listen, "--listen")?;
    let companion =
        args.companion.map(|port| bind((Ipv4Addr::LOCALHOST, port).into(), "--companion=PORT"));
    let companion = companion.transpose()?;
    let store = Store::open(&args.data).with_context(unusable)?;

    let Args { data, accounts, url, run, .. } = args;
    let (address, config) = (listener.local_addr()?, run.config_file());
    let sources = Sources { paths, config, adjust: Box::new(move |problems| run.adjust(problems)) };
    let options = Options {
        sources,
        data,
        has_accounts: accounts,
        url: url.clone(),
        note: console::note,
        warn: console::warn,
    };
    let server = Server::new(engine, store, options)?;
    let banner = banner(
        &server,
        address,
        url,
        companion.as_ref().map(TcpListener::local_addr).transpose()?,
    )?;
    server.run(listener, companion, || drop(console::print(&banner))).context("cannot serve")?;
    Ok(Exit::Success)
}

fn problem_paths(args: &Args) -> anyhow::Result<Vec<PathBuf>> {
    let paths: Vec<_> = args.paths.iter().cloned().map(path_or_id).collect();
    if args.companion.is_some() && !paths[0].exists() {
        std::fs::create_dir_all(&paths[0])
            .with_context(|| format!("cannot make {}", paths[0].display()))?;
    }
    if let Some(absent) = paths.iter().find(|path| !path.exists()) {
        bail!(
            "{} does not exist; name a folder of problems, or make one with `tribunal new ID`",
            absent.display()
        );
    }
    Ok(paths)
}

fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        anyhow::anyhow!("cannot listen on {address}: {error}; choose another with {flag}")
    })
}

fn banner(
    server: &Server,
    address: SocketAddr,
    url: Option<PublicUrl>,
    companion: Option<SocketAddr>,
) -> anyhow::Result<String> {
    let mut text =
        format!("Serving {} at http://{address}\n", counted(server.problem_count(), "problem"));
    let base = match url {
        Some(url) => url.to_string(),
        None if address.ip().is_unspecified() => {
            format!("http://{}:{}", crate::sandbox::host::name(), address.port())
        }
        None => format!("http://{address}"),
    };
    for (invitation, who) in
        [(Invitation::Teacher, "The teacher joins, once,"), (Invitation::Student, "Students join")]
    {
        if let Some(code) = server.code(invitation)? {
            text += &format!("{who} at {base}/join?code={code}\n");
        }
    }
    if let Some(address) = companion {
        text += &format!("Competitive Companion may send problems to port {}\n", address.port());
    }
    Ok(text)
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.trim_start_matches(':').parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    match text.to_socket_addrs().map(|all| all.min_by_key(SocketAddr::is_ipv6)) {
        Ok(Some(address)) => Ok(address),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            Err("expected a port, or a host and port, as in 8080, 0.0.0.0:8080 or [::]:8080")
        }
        _ => Err("no host has this name; give an IP address, as in 127.0.0.1:8080"),
    }
}
