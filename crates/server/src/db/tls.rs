//! `sslmode` and `sslrootcert` as libpq reads them. tokio-postgres itself knows only whether to encrypt.

use std::sync::Arc;

use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Error, Result};

/// The URL in the form that tokio-postgres takes, and a connector that checks what the URL asked for.
pub(super) fn configure(url: &str) -> Result<(String, MakeRustlsConnect)> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (mut mode, mut roots, mut others) = ("prefer", None, String::new());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some(("sslmode", value)) => mode = value,
            Some(("sslrootcert", value)) => {
                roots = Some(percent_encoding::percent_decode_str(value).decode_utf8_lossy())
            }
            _ => others.extend([pair, "&"]),
        }
    }
    // Stricter than libpq in one thing: `verify-ca` checks the host's name too.
    let verifies = matches!(mode, "verify-ca" | "verify-full") || (roots.is_some() && mode != "disable");

    let provider = Arc::new(aws_lc_rs::default_provider());
    let any = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.map_err(Error::internal)?;
    let builder = match roots.as_deref() {
        _ if !verifies => builder.dangerous().with_custom_certificate_verifier(any),
        None | Some("system") => builder.with_platform_verifier().map_err(Error::internal)?,
        Some(path) => builder.with_root_certificates(
            read_roots(path)
                .map_err(|error| Error::Settings(format!("The sslrootcert {path} cannot be read: {error}.")))?,
        ),
    };
    let mode = if verifies && matches!(mode, "prefer" | "verify-ca" | "verify-full") { "require" } else { mode };
    Ok((format!("{address}?{others}sslmode={mode}"), MakeRustlsConnect::new(builder.with_no_client_auth())))
}

fn read_roots(path: &str) -> Result<RootCertStore, Box<dyn std::error::Error>> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(path)? {
        roots.add(certificate?)?;
    }
    if roots.is_empty() { Err("it holds no certificate".into()) } else { Ok(roots) }
}

/// `prefer` and `require` ask for encryption alone. Debian's PostgreSQL, for one, signs its own certificate.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
