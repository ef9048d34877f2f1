//! Who among an identity provider's accounts may sign in.

use reqwest::Url;
use serde_json::Value;

use crate::Admission;

/// In the issuer of Microsoft's endpoints for every organisation, it stands for the token's `tid`.
pub(super) const ANY_TENANT: &str = "{tenantid}";
const GOOGLE: &str = "accounts.google.com";
const MICROSOFT: &str = "login.microsoftonline.com";
/// Microsoft's tenant of all personal accounts.
pub(super) const CONSUMERS: &str = "9188040d-6c67-4c5b-b112-36a304b66dad";
const OPEN_HOSTS: [&str; 3] = [GOOGLE, "appleid.apple.com", "gitlab.com"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Admitted {
    Yes,
    /// Anyone can have such an account, and the admin has not said who may join.
    IfKnown,
    No,
}

impl Admission {
    /// `issuer` is what the provider calls itself.
    pub(super) fn admits(&self, issuer: &str, claims: &Value) -> Admitted {
        match self {
            Self::Anyone => Admitted::Yes,
            Self::Unstated if is_open(issuer) => Admitted::IfKnown,
            Self::Unstated => Admitted::Yes,
            Self::Only { domains, groups, groups_claim } => {
                let is_named =
                    |own: &str| domains.iter().any(|named| named.trim_start_matches('@').eq_ignore_ascii_case(own));
                let own = groups_of(claims, groups_claim);
                let own = own.as_array().map_or(std::slice::from_ref(own), Vec::as_slice);
                let is_member = own.iter().any(|own| groups.iter().any(|named| own == named));
                if is_member || proven_domains(issuer, claims).any(is_named) { Admitted::Yes } else { Admitted::No }
            }
        }
    }

    /// Tells the admin what a refused account had, so that a missing claim can be told from a wrong value.
    pub(super) fn log_refusal(&self, issuer: &str, claims: &Value) {
        if let Self::Only { groups_claim, .. } = self {
            let (groups, domains) = (groups_of(claims, groups_claim), Vec::from_iter(proven_domains(issuer, claims)));
            tracing::info!(%groups, ?domains, "a sign-in had none of the groups or verified domains that may join");
        }
    }
}

/// A claim's name may be a URL, or a path such as `realm_access.roles`.
fn groups_of<'a>(claims: &'a Value, claim: &str) -> &'a Value {
    claims.get(claim).unwrap_or_else(|| claim.split('.').fold(claims, |at, name| &at[name]))
}

pub(super) fn is_open(issuer: &str) -> bool {
    issuer.contains(ANY_TENANT) || issuer.contains(CONSUMERS) || OPEN_HOSTS.iter().any(|host| is_at(issuer, host))
}

/// Those that the provider vouches for. At Microsoft, a tenant's id counts as one.
fn proven_domains<'a>(issuer: &str, claims: &'a Value) -> impl Iterator<Item = &'a str> {
    let is_true = |claim: &str| claims[claim] == true || claims[claim] == "true";
    let of_email = claims["email"].as_str().and_then(|email| email.rsplit_once('@')).map(|(_, domain)| domain);
    let proven = match () {
        // A personal Google account can have a work address, and keeps it when its owner leaves.
        () if is_at(issuer, GOOGLE) => [claims["hd"].as_str(), None],
        // A tenant's admin can give an account any address, which is fine only if that is our admin.
        () if is_at(issuer, MICROSOFT) || issuer.contains(ANY_TENANT) => {
            [of_email.filter(|_| is_true("xms_edov") || !is_open(issuer)), claims["tid"].as_str()]
        }
        () => [of_email.filter(|_| is_true("email_verified")), None],
    };
    proven.into_iter().flatten()
}

fn is_at(issuer: &str, host: &str) -> bool {
    Url::parse(issuer).is_ok_and(|url| url.host_str() == Some(host))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_domain_that_the_provider_vouches_for_counts() {
        let (google, okta) = ("https://accounts.google.com", "https://id.example.com");
        let [common, ours, personal] =
            [ANY_TENANT, "t1", CONSUMERS].map(|tenant| format!("https://{MICROSOFT}/{tenant}/v2.0"));
        let only = Admission::Only {
            domains: vec!["Example.com".into(), "t2".into()],
            groups: Vec::new(),
            groups_claim: "groups".into(),
        };
        for (issuer, claims, admitted) in [
            (google, json!({"hd": "example.com"}), true),
            (google, json!({"email": "a@example.com", "email_verified": true}), false),
            (okta, json!({"email": "a@EXAMPLE.com", "email_verified": "true"}), true),
            (okta, json!({"email": "a@example.com", "hd": "example.com", "tid": "t2"}), false),
            (okta, json!({"email": "example.com@x.example.com", "email_verified": true}), false),
            (&common, json!({"email": "a@example.com", "tid": "t3", "email_verified": true}), false),
            (&common, json!({"email": "a@example.com", "xms_edov": true}), true),
            (&common, json!({"tid": "t2"}), true),
            (&ours, json!({"email": "a@example.com"}), true),
            (&personal, json!({"email": "a@example.com"}), false),
        ] {
            assert_eq!(only.admits(issuer, &claims) == Admitted::Yes, admitted, "{issuer} {claims}");
        }
        let unstated =
            [google, &common, &personal, &ours, okta].map(|issuer| Admission::Unstated.admits(issuer, &json!({})));
        assert_eq!(unstated.map(|admitted| admitted == Admitted::IfKnown), [true, true, true, false, false]);
    }
}
