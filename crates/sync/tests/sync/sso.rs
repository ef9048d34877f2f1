//! The app's half of single sign-on. The peer tests do all of it with a real provider.

use std::collections::HashMap;

use playbook_protocol::SingleSignOn;
use playbook_sync::{Address, BrowserSignIn, Result};
use reqwest::Url;

async fn begin(endpoint: &str) -> Result<BrowserSignIn> {
    let offer = SingleSignOn {
        authorization_endpoint: endpoint.into(),
        client_id: "a&b".into(),
        scope: "openid".into(),
        redirect_port: None,
    };
    BrowserSignIn::begin(&Address::parse("playbooks.test", false).unwrap(), &offer).await
}

fn fields(attempt: &BrowserSignIn) -> HashMap<String, String> {
    Url::parse(attempt.url()).unwrap().query_pairs().into_owned().collect()
}

async fn come_back(fields: &HashMap<String, String>, query: &str) -> u16 {
    let browser = reqwest::Client::builder().no_proxy().build().unwrap();
    browser.get(format!("{}?{query}", fields["redirect_uri"])).send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn only_the_browser_that_was_sent_out_is_believed() {
    let attempt = begin("https://login.test/auth?tenant=1").await.unwrap();
    let fields = fields(&attempt);
    assert_eq!([&fields["tenant"], &fields["client_id"], &fields["code_challenge_method"]], ["1", "a&b", "S256"]);
    let waiting = tokio::spawn(attempt.finish());
    assert_eq!(come_back(&fields, "code=forged&state=guessed").await, 400);
    assert_eq!(come_back(&fields, &format!("code=real&state={}", fields["state"])).await, 200);

    let grant = waiting.await.unwrap().unwrap();
    assert_eq!([&grant.code, &grant.nonce], ["real", &fields["nonce"]]);
    assert!(!fields.values().any(|value| *value == grant.code_verifier));
}

#[tokio::test]
async fn a_refusal_by_the_provider_is_said() {
    let attempt = begin("https://login.test/auth").await.unwrap();
    let fields = fields(&attempt);
    let waiting = tokio::spawn(attempt.finish());
    come_back(&fields, &format!("error=access_denied&error_description=Not+in+the+group&state={}", fields["state"]))
        .await;
    assert!(waiting.await.unwrap().err().unwrap().to_string().contains("Not in the group"));
}

#[tokio::test]
async fn a_server_cannot_have_the_system_open_anything_but_https() {
    for endpoint in ["file:///etc/hosts", "http://login.test/auth", "ssh://login.test", "nonsense"] {
        assert_eq!(begin(endpoint).await.err().unwrap().code().as_str(), "bad-reply", "{endpoint}");
    }
}
