//! Keeps an approval for a name from passing to a private address that the name points at.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, OnceLock};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// Looks up names for one request. It is the lookup that the connection uses, so a name cannot answer twice.
#[derive(Clone)]
pub(super) struct PublicOnly {
    /// Any other name is a proxy's, which the user has set.
    pub host: String,
    /// The private address that the user has allowed for it.
    pub allowed: Option<IpAddr>,
    /// Set if it had only others.
    pub refused: Arc<OnceLock<IpAddr>>,
}

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let Self { host, allowed, refused } = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let is_open = |it: &SocketAddr| name.as_str() != host || !is_private(it.ip()) || Some(it.ip()) == allowed;
            match found.partition::<Vec<_>, _>(is_open) {
                (open, closed) if open.is_empty() && !closed.is_empty() => {
                    Err(format!("it points at {}", refused.get_or_init(|| closed[0].ip())).into())
                }
                (open, _) => Ok(Box::new(open.into_iter()) as Addrs),
            }
        })
    }
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(it) => {
            let [first, second, ..] = it.octets();
            let is_shared = first == 100 && second & 0xC0 == 64;
            it.is_private() || it.is_loopback() || it.is_link_local() || first == 0 || is_shared
        }
        IpAddr::V6(it) => it.is_loopback() || it.is_unspecified() || it.is_unique_local() || it.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::{PublicOnly, Resolve, is_private};

    #[tokio::test]
    async fn a_private_address_is_given_only_once_it_is_allowed() {
        let first = PublicOnly { host: "localhost".into(), allowed: None, refused: Default::default() };
        assert!(first.resolve("localhost".parse().unwrap()).await.is_err());
        let second = PublicOnly { allowed: first.refused.get().copied(), ..first.clone() };
        let found = second.resolve("localhost".parse().unwrap()).await.unwrap();
        assert_eq!(found.map(|it| it.ip()).last(), first.refused.get().copied());
    }

    #[test]
    fn every_kind_of_private_address_counts() {
        for text in [
            "10.0.0.1",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.0.1",
            "100.64.0.1",
            "0.0.0.0",
            "::ffff:10.0.0.1",
            "fd00::1",
            "fe80::1",
        ] {
            assert!(is_private(text.parse().unwrap()), "{text}");
        }
        assert!(!is_private("192.0.2.1".parse().unwrap()) && !is_private("2001:db8::1".parse().unwrap()));
    }
}
