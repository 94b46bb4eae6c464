//! Which certificate is believed to be the database's.

use std::sync::Arc;

use counterfoil_facts::{Code, Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    CertificateDer, ServerName, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime,
};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, Version};

type Checked<T> = Result<T, rustls::Error>;

/// Authorities are in PEM.
#[derive(Clone, Copy)]
pub(super) enum Trust<'a> {
    /// For a connection that uses no TLS.
    Nobody,
    System,
    Authority(&'a str),
    /// Whatever name the certificate is for, as `sslmode=verify-ca` asks.
    AuthorityAlone(&'a str),
}

pub(super) fn connector(trust: Trust<'_>) -> Result<MakeRustlsConnect> {
    let given: Vec<_> = match trust {
        Trust::Nobody => Vec::new(),
        Trust::System => rustls_native_certs::load_native_certs().certs,
        Trust::Authority(pem) | Trust::AuthorityAlone(pem) => {
            CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().collect()
        }
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(given.iter().cloned());
    if roots.is_empty() && matches!(trust, Trust::Authority(_) | Trust::AuthorityAlone(_)) {
        return Err(Code::InvalidInput
            .because("The certificate authority's file holds no certificate in PEM."));
    }
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let algorithms = provider.signature_verification_algorithms;
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|fault| Code::Io.because(format!("TLS could not start: {fault}.")))?;
    let config = match trust {
        Trust::AuthorityAlone(_) => config
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(AnyName { roots, given, algorithms })),
        _ => config.with_root_certificates(roots),
    };
    Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
}

/// `fault` is the handshake's own error, where it got as far as having one.
pub(super) fn unverified(cause: &str, fault: Option<&rustls::Error>) -> Error {
    const BY_AUTHORITY: &str = "To trust it by its authority alone, add ?sslmode=verify-ca to the \
                                address, and give the authority's file in the form or with --ca.";
    let certificate = fault.and_then(|fault| match fault {
        rustls::Error::InvalidCertificate(certificate) => Some(certificate),
        _ => None,
    });
    let shape = certificate.and_then(|certificate| match certificate {
        CertificateError::Other(other) => other.0.downcast_ref::<webpki::Error>(),
        _ => None,
    });
    let nameless = matches!(shape, Some(webpki::Error::UnsupportedCertVersion))
        || matches!(certificate, Some(CertificateError::NotValidForNameContext { presented, .. })
            if presented.is_empty());
    let (cause, remedy) = match certificate {
        _ if nameless => {
            ("its certificate has no subjectAltName, so it names no host", BY_AUTHORITY)
        }
        _ if matches!(shape, Some(webpki::Error::CaUsedAsEndEntity)) => {
            ("its certificate is its own authority", BY_AUTHORITY)
        }
        Some(CertificateError::NotValidForNameContext { .. }) => {
            (cause, "Use one of the certificate's names in the address.")
        }
        Some(
            CertificateError::Expired
            | CertificateError::ExpiredContext { .. }
            | CertificateError::NotValidYet
            | CertificateError::NotValidYetContext { .. },
        ) => (
            "its certificate is out of date, by this computer's clock",
            "Check the clock, or have the certificate renewed.",
        ),
        _ => (
            cause,
            "It needs a certificate for the name in its address; if a private authority signed it, \
             give that authority's file in the form or with --ca.",
        ),
    };
    Code::InsecureConnection
        .because(format!("The team's database could not be verified over TLS ({cause}). {remedy}"))
}

#[derive(Debug)]
struct AnyName {
    roots: RootCertStore,
    given: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl AnyName {
    /// PostgreSQL's manual makes two kinds that webpki refuses: X.509 version 1, and one that is its
    /// own authority. Such a one has to be signed by a given certificate, with none between them.
    fn unchained(&self, der: &CertificateDer<'_>) -> Option<Certificate> {
        let certificate = Certificate::from_der(der).ok()?;
        let is_given = self.given.iter().any(|given| given.as_ref() == der.as_ref());
        (is_given || certificate.tbs_certificate.version == Version::V1).then_some(certificate)
    }

    fn verify_unchained(&self, certificate: &Certificate, now: UnixTime) -> Checked<()> {
        let body =
            certificate.tbs_certificate.to_der().map_err(|_| CertificateError::BadEncoding)?;
        let signature = certificate.signature.raw_bytes();
        let mut authorities = self.given.iter().flat_map(|der| Certificate::from_der(der));
        if !authorities.any(|it| has_signed(&it, self.algorithms.all, &body, signature)) {
            return Err(CertificateError::UnknownIssuer.into());
        }
        let validity = certificate.tbs_certificate.validity;
        let [from, until] =
            [validity.not_before, validity.not_after].map(|it| it.to_unix_duration().as_secs());
        match (from..=until).contains(&now.as_secs()) {
            true => Ok(()),
            false => Err(CertificateError::Expired.into()),
        }
    }

    fn verify_handshake(
        &self,
        message: &[u8],
        certificate: &Certificate,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        let mut fitting = self.algorithms.mapping.iter().filter(|it| it.0 == signed.scheme);
        match fitting.any(|it| has_signed(certificate, it.1, message, signed.signature())) {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }
}

fn has_signed(
    signer: &Certificate,
    algorithms: &[&dyn SignatureVerificationAlgorithm],
    message: &[u8],
    signature: &[u8],
) -> bool {
    let Ok(key) = signer.tbs_certificate.subject_public_key_info.to_der() else { return false };
    let key = SubjectPublicKeyInfoDer::from(key);
    let Ok(key) = webpki::RawPublicKeyEntity::try_from(&key) else { return false };
    algorithms.iter().any(|it| key.verify_signature(*it, message, signature).is_ok())
}

impl ServerCertVerifier for AnyName {
    fn verify_server_cert(
        &self,
        der: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        match self.unchained(der) {
            Some(certificate) => self.verify_unchained(&certificate, now)?,
            None => verify_server_cert_signed_by_trust_anchor(
                &ParsedCertificate::try_from(der)?,
                &self.roots,
                intermediates,
                now,
                self.algorithms.all,
            )?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        match self.unchained(der) {
            Some(certificate) => self.verify_handshake(message, &certificate, signed),
            None => verify_tls12_signature(message, der, signed, &self.algorithms),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        match self.unchained(der) {
            Some(certificate) => self.verify_handshake(message, &certificate, signed),
            None => verify_tls13_signature(message, der, signed, &self.algorithms),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
