//! `tribunal serve` runs the web judge, or does one maintenance task on its database.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};

use super::flags::RunFlags;
use super::nats::NatsFlags;
use super::{Exit, console};
use crate::problem::path_or_id;
use crate::report::wording::counted;
use crate::sandbox::host;
use crate::web::{self, DATABASE_FILE, Invitation, ProblemSources, PublicUrl, Service, Store};

/// A submission that no worker takes within this time is set aside until a worker can take it.
const WORKER_TIMEOUT: Duration = Duration::from_secs(5);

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
    #[arg(long, value_name = "FILE", group = "maintenance")]
    backup: Option<PathBuf>,
    /// Print a new password for an account and exit; a server may be running
    #[arg(long, value_name = "NAME", group = "maintenance")]
    reset_password: Option<String>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    cluster: NatsFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    if let Some(file) = &args.backup {
        ensure!(!file.exists(), "{} exists; name a new file for the backup", file.display());
        let store = Store::open_shared(&args.data).context(args.unusable_database())?;
        store.back_up(file).context(format!("cannot write the backup {}", file.display()))?;
        console::note(&format!("wrote {}", file.display()));
    } else if let Some(name) = &args.reset_password {
        let store = Store::open_shared(&args.data).context(args.unusable_database())?;
        let account =
            store.account_named(name)?.context(format!("no account is named `{name}`"))?;
        console::print(&format!("{}\n", web::reset_password(&store, &account)?))?;
    } else {
        serve(args)?;
    }
    Ok(Exit::Success)
}

fn serve(args: Args) -> anyhow::Result<()> {
    ensure!(
        args.accounts || args.listen.ip().to_canonical().is_loopback(),
        "anyone who can reach {} could run programs and read every case; add --accounts",
        args.listen
    );
    let paths = args.problem_paths()?;
    let config = args.run.config(&paths[0])?;
    let mut engine = args.run.engine(&config, args.run.cache()?)?;
    args.cluster.delegate(&mut engine, &config, WORKER_TIMEOUT)?;
    if args.accounts {
        for caveat in engine.builder.sandbox.caveats() {
            console::warn(&caveat);
        }
    }

    let listener = bind(args.listen, "--listen")?;
    let companion = match args.companion {
        Some(port) => Some(bind((Ipv4Addr::LOCALHOST, port).into(), "--companion=PORT")?),
        None => None,
    };
    let store = Store::open(&args.data).context(args.unusable_database())?;
    let sources = ProblemSources {
        paths,
        config_file: args.run.config_file(),
        apply_flags: Box::new(move |problems| args.run.apply_limit_flags(problems)),
    };
    let service = Arc::new(web::open_service(engine, store, sources, &args.data, args.accounts)?);

    let mut banner = banner(&service, listener.local_addr()?, args.url.as_ref())?;
    if let Some(companion) = &companion {
        let port = companion.local_addr()?.port();
        banner += &format!("Competitive Companion may send problems to port {port}\n");
    }
    let announce = || drop(console::print(&banner));
    web::serve(&service, args.url, listener, companion, announce).context("cannot serve")
}

impl Args {
    fn unusable_database(&self) -> String {
        format!("cannot use {}", self.data.join(DATABASE_FILE).display())
    }

    /// Returns the paths to serve, which all exist. With `--companion`, the first is made if need be.
    fn problem_paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        let paths: Vec<_> = self.paths.iter().cloned().map(path_or_id).collect();
        let first = &paths[0];
        if self.companion.is_some() && !first.exists() {
            std::fs::create_dir_all(first).context(format!("cannot make {}", first.display()))?;
        }
        if let Some(absent) = paths.iter().find(|path| !path.exists()) {
            bail!(
                "{} does not exist; name a folder of problems, or make one with `tribunal new ID`",
                absent.display()
            );
        }
        Ok(paths)
    }
}

pub fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .map_err(|error| anyhow!("cannot listen on {address}: {error}; choose another with {flag}"))
}

/// Returns the lines that show where the judge is served, and where a class joins it.
fn banner(
    service: &Service,
    address: SocketAddr,
    public_url: Option<&PublicUrl>,
) -> anyhow::Result<String> {
    let problems = counted(service.library.current().problems.len(), "problem");
    let mut text = format!("Serving {problems} at http://{address}\n");
    if !service.has_accounts() {
        return Ok(text);
    }

    let origin = match public_url {
        Some(url) => url.origin.clone(),
        None if address.ip().is_unspecified() => {
            format!("http://{}:{}", host::name(), address.port())
        }
        None => format!("http://{address}"),
    };
    for (invitation, who) in
        [(Invitation::Teacher, "The teacher joins, once,"), (Invitation::Student, "Students join")]
    {
        if let Some(code) = service.store.join_code(invitation)?
            && !code.is_empty()
        {
            text += &format!("{who} at {origin}/join?code={code}\n");
        }
    }
    Ok(text)
}

/// Parses the value of `--listen`. A bare port is on loopback, and a name's IPv4 address is preferred.
pub fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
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
