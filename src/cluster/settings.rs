//! The address, credentials and certificates with which a process connects to NATS, as the
//! `--nats` flags give them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use async_nats::ConnectOptions;
use async_nats::rustls::pki_types::pem::PemObject;
use async_nats::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::address::{Address, Secret};
use super::error::ClusterError;
use crate::sandbox::{Isolation, Sandbox};
use crate::text::decode;

/// Only this many bytes are read of a credentials file or a PEM file.
const MAX_FILE_SIZE: u64 = 64 << 10;

/// Where the NATS server is, and how to log in to it.
#[derive(Default)]
pub struct ConnectionSettings {
    pub address: Address,
    /// A file whose secret replaces any that the address holds.
    pub credentials_file: Option<PathBuf>,
    /// The authority that signed the server's certificate. It replaces the system's authorities.
    pub ca_file: Option<PathBuf>,
    /// The client's own certificate, which is used only together with `key_file`.
    pub certificate_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
}

impl ConnectionSettings {
    /// Keeps the secrets from the programs that `sandbox` runs. It fails for a secret in the URL if
    /// those programs can read this process's command line.
    pub fn hide_secrets(&self, sandbox: &Sandbox) -> Result<(), ClusterError> {
        sandbox.hide(self.secret_files());
        if self.address.secret.is_some() && sandbox.isolation() == Isolation::Landlock {
            return Err(ClusterError::SecretInUrl);
        }
        Ok(())
    }

    pub(super) fn secret_files(&self) -> Vec<&Path> {
        self.credentials_file.iter().chain(&self.key_file).map(PathBuf::as_path).collect()
    }

    /// Reads the files, and returns the options for the NATS library.
    pub(super) fn connect_options(&self) -> Result<ConnectOptions, ClusterError> {
        let mut options = self.login_options()?;
        // The files are checked here because the library's own errors do not name them.
        if let Some(authority) = &self.ca_file {
            check_pem::<CertificateDer>(authority, "certificate")?;
            options = options.add_root_certificates(authority.clone());
        }
        if let Some(certificate) = &self.certificate_file
            && let Some(key) = &self.key_file
        {
            check_pem::<CertificateDer>(certificate, "certificate")?;
            check_pem::<PrivateKeyDer>(key, "unencrypted key")?;
            options = options.add_client_certificate(certificate.clone(), key.clone());
        }
        Ok(options)
    }

    fn login_options(&self) -> Result<ConnectOptions, ClusterError> {
        let invalid =
            || ClusterError::InvalidCredentials(self.credentials_file.clone().unwrap_or_default());
        let secret = match &self.credentials_file {
            Some(path) => {
                let text = read_text(path).map_err(ClusterError::UnreadableCredentials)?;
                Some(Secret::from_file_text(&text).ok_or_else(invalid)?)
            }
            None => self.address.secret.clone(),
        };
        Ok(match secret {
            None => ConnectOptions::new(),
            Some(Secret::Token(token)) => ConnectOptions::with_token(token),
            Some(Secret::Password { user, password }) => {
                ConnectOptions::with_user_and_password(user, password)
            }
            Some(Secret::NKeySeed(seed)) => ConnectOptions::with_nkey(seed),
            Some(Secret::Creds(text)) => {
                ConnectOptions::with_credentials(&text).map_err(|_| invalid())?
            }
        })
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_SIZE).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

/// Checks that the file holds a `T`, which the error calls `expected`.
fn check_pem<T: PemObject>(path: &Path, expected: &'static str) -> Result<(), ClusterError> {
    let text = read_text(path).map_err(|error| ClusterError::UnreadableFile(path.into(), error))?;
    match T::from_pem_slice(text.as_bytes()) {
        Ok(_) => Ok(()),
        Err(_) => Err(ClusterError::InvalidPem { path: path.into(), expected }),
    }
}
