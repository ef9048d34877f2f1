use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::{EncodingKey, Header};
use playbook_server::{Admission, Server};
use serde_json::{Value, json};

use crate::{
    database::Database,
    provider::{Key, Provider},
    support::*,
};

on_both!(
    the_server_redeems_the_code_with_its_own_secret,
    the_owner_is_issuer_and_subject_and_the_handle_is_made_once,
    an_id_token_with_any_flaw_signs_nobody_in,
    a_new_key_works_at_once_and_a_retired_one_never,
    a_session_ends_and_a_disabled_user_gets_none,
    a_provider_that_cannot_be_trusted_leaves_the_other_ways_in,
    only_the_named_domains_and_groups_get_in,
    an_issuer_that_is_open_to_all_makes_no_account_until_the_admin_says_so,
);

fn grant() -> Value {
    json!({ "code": "a&b=c", "codeVerifier": "v1", "redirectUri": "http://127.0.0.1:5555/callback", "nonce": "n1" })
}

async fn redeem(server: &Server, provider: &Provider, tokens: Value) -> Reply {
    provider.script.lock().unwrap().tokens = tokens;
    Client::stranger(server).post("/sessions/sso", grant()).await
}

async fn sign_in(server: &Server, provider: &Provider, changes: Value) -> Reply {
    redeem(server, provider, json!({ "id_token": provider.key.sign(&provider.claims(changes)) })).await
}

async fn the_server_redeems_the_code_with_its_own_secret(db: Database) {
    Client::stranger(&db.open().await).post("/sessions/sso", grant()).await.refused(403, "no-single-sign-on");
    let provider = Provider::start().await;
    let server = db.open_with(provider.settings(Some("s3:cret"))).await;
    let offer = Client::stranger(&server).get("/server").await.ok()["singleSignOn"].take();
    let endpoint = format!("{}/authorize", provider.issuer);
    assert_eq!(offer, json!({ "authorizationEndpoint": endpoint, "clientId": "playbooks", "scope": "openid profile" }));

    let session = sign_in(&server, &provider, json!({})).await.ok();
    assert_eq!(
        Client::with_token(&server, session["token"].as_str().unwrap()).get("/me").await.ok(),
        session["account"]
    );
    let form = "grant_type=authorization_code&code=a%26b%3Dc&code_verifier=v1\
        &redirect_uri=http%3A%2F%2F127.0.0.1%3A5555%2Fcallback";
    let basic = format!("Basic {}", BASE64_STANDARD.encode("playbooks:s3%3Acret"));
    assert_eq!(provider.script.lock().unwrap().asked, (Some(basic), form.into()));

    provider.script.lock().unwrap().metadata["token_endpoint_auth_methods_supported"] = json!(["client_secret_post"]);
    sign_in(&db.open_with(provider.settings(Some("s3:cret"))).await, &provider, json!({})).await.ok();
    assert_eq!(
        provider.script.lock().unwrap().asked,
        (None, format!("{form}&client_id=playbooks&client_secret=s3%3Acret"))
    );

    redeem(&server, &provider, json!({ "error": "invalid_grant" })).await.refused(403, "sign-in-refused");
    let refusal = json!({ "error": "invalid_request", "error_description": "The secret has expired." });
    let message = redeem(&server, &provider, refusal).await.refused(502, "identity-provider");
    assert!(message.contains("The secret has expired"), "{message}");
    for (field, value) in [("redirectUri", "https://app.example/callback"), ("nonce", ""), ("codeVerifier", "")] {
        let mut grant = grant();
        grant[field] = value.into();
        Client::stranger(&server).post("/sessions/sso", grant).await.refused(400, "invalid-grant");
    }
}

async fn the_owner_is_issuer_and_subject_and_the_handle_is_made_once(db: Database) {
    let provider = Provider::start().await;
    let server = db.open_with(provider.settings(None)).await;
    server.add_user(&handle("ops")).await.unwrap();
    for (claims, handle) in [
        (json!({ "sub": "1", "preferred_username": "ops" }), "ops-2"),
        (json!({ "sub": "2", "email": "ops@example.com" }), "ops-3"),
        (json!({ "sub": "1", "preferred_username": "renamed" }), "ops-2"),
        (json!({ "sub": "3", "preferred_username": "運用", "name": "Café Support" }), "cafe-support"),
        (json!({ "sub": "4", "name": format!("{} y", "x".repeat(31)) }), &"x".repeat(31)),
        (json!({ "sub": "5", "aud": ["playbooks", "other"], "azp": "playbooks" }), "user"),
    ] {
        assert_eq!(sign_in(&server, &provider, claims).await.ok()["account"]["handle"], handle);
    }
    provider.script.lock().unwrap().user_info = json!({ "sub": "6", "preferred_username": "writer" });
    for (subject, handle) in [("7", "user-2"), ("6", "writer")] {
        let id_token = provider.key.sign(&provider.claims(json!({ "sub": subject })));
        let session = redeem(&server, &provider, json!({ "id_token": id_token, "access_token": "a1" })).await.ok();
        assert_eq!(session["account"]["handle"], handle);
    }

    let other = Provider::start().await;
    let server = db.open_with(other.settings(None)).await;
    let session = sign_in(&server, &other, json!({ "sub": "1", "preferred_username": "ops" })).await.ok();
    assert_eq!(session["account"]["handle"], "ops-4");
}

async fn an_id_token_with_any_flaw_signs_nobody_in(db: Database) {
    let provider = Provider::start().await;
    let server = db.open_with(provider.settings(Some("secret"))).await;
    let now = jsonwebtoken::get_current_timestamp();
    let flaws = json!([
        { "iss": "https://other.example" }, { "iss": null },
        { "aud": "other" }, { "aud": null }, { "aud": ["playbooks", "other"], "azp": "other" },
        { "exp": now - 3600 }, { "exp": null }, { "nbf": now + 3600 },
        { "nonce": "n2" }, { "nonce": null },
        { "sub": "" }, { "sub": null }, { "sub": "a\0" },
    ]);
    for flaw in flaws.as_array().unwrap() {
        let reply = sign_in(&server, &provider, flaw.clone()).await;
        assert_eq!(reply.status, 403, "{flaw}");
        reply.refused(403, "sign-in-refused");
    }

    let claims = provider.claims(json!({}));
    let encode = |text: &str| BASE64_URL_SAFE_NO_PAD.encode(text);
    let shared_key = json!({ "kty": "oct", "k": encode("secret") });
    provider.script.lock().unwrap().keys = json!([provider.key.public(), shared_key]);
    for id_token in [
        Key::new("first").sign(&claims),
        jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(b"secret").unwrap()).unwrap(),
        format!("{}.{}.", encode(r#"{"alg":"none"}"#), encode(&claims.to_string())),
        "not a token".into(),
    ] {
        redeem(&server, &provider, json!({ "id_token": id_token })).await.refused(403, "sign-in-refused");
    }
    assert!(server.users().await.unwrap().is_empty());
    sign_in(&server, &provider, json!({})).await.ok();
}

async fn a_new_key_works_at_once_and_a_retired_one_never(db: Database) {
    let mut provider = Provider::start().await;
    let server = db.open_with(provider.settings(None)).await;
    sign_in(&server, &provider, json!({})).await.ok();
    let next = Key::new("second");
    provider.script.lock().unwrap().keys = json!([{ "kty": "from-the-future", "alg": 7 }, next.public()]);
    sign_in(&server, &provider, json!({})).await.refused(403, "sign-in-refused");
    provider.key = next;
    sign_in(&server, &provider, json!({})).await.ok();
}

async fn a_session_ends_and_a_disabled_user_gets_none(db: Database) {
    let provider = Provider::start().await;
    let server = db.open_with(provider.settings(None)).await;
    let session = sign_in(&server, &provider, json!({ "name": "ops" })).await.ok();
    let ops = Client::with_token(&server, session["token"].as_str().unwrap());
    let pass =
        async |days: i64| db.sql(&format!("UPDATE tokens SET expires_at = expires_at - {}", days * 86_400_000)).await;
    pass(29).await.unwrap();
    ops.get("/me").await.ok();
    pass(2).await.unwrap();
    ops.get("/me").await.refused(401, "unauthorized");

    server.set_disabled(&handle("ops"), true).await.unwrap();
    sign_in(&server, &provider, json!({})).await.refused(403, "disabled");
}

async fn a_provider_that_cannot_be_trusted_leaves_the_other_ways_in(db: Database) {
    for (field, url) in [("issuer", "https://other.example"), ("authorization_endpoint", "http://other.example/")] {
        let provider = Provider::start().await;
        provider.script.lock().unwrap().metadata[field] = url.into();
        let server = db.open_with(provider.settings(None)).await;
        assert_eq!(Client::stranger(&server).get("/server").await.ok()["singleSignOn"], Value::Null);
        assert!(sign_in(&server, &provider, json!({})).await.refused(502, "identity-provider").contains(url));
    }
    let mut settings = Provider::start().await.settings(None);
    settings.oidc.as_mut().unwrap().issuer = "http://other.example".into();
    assert!(Server::open(&db.name, settings).await.err().unwrap().to_string().contains("https"));
}

async fn only_the_named_domains_and_groups_get_in(db: Database) {
    let provider = Provider::start().await;
    let mut settings = provider.settings(None);
    let oidc = settings.oidc.as_mut().unwrap();
    let (domains, groups) = (vec!["example.com".into()], vec!["support".into()]);
    (oidc.admission, oidc.redirect_port) =
        (Admission::Only { domains, groups, groups_claim: "realm.roles".into() }, Some(8765));
    let server = db.open_with(settings).await;
    assert_eq!(Client::stranger(&server).get("/server").await.ok()["singleSignOn"]["redirectPort"], 8765);
    for (claims, is_admitted) in [
        (json!({ "email": "a@example.com", "email_verified": false }), false),
        (json!({ "email": "a@example.com", "email_verified": true }), true),
        (json!({ "name": "a", "realm": { "roles": ["sales", "support"] } }), true),
        (json!({ "name": "a", "realm": { "roles": ["sales"] }, "groups": ["support"] }), false),
    ] {
        assert_eq!(sign_in(&server, &provider, claims.clone()).await.status < 300, is_admitted, "{claims}");
    }
    let id_token = provider.key.sign(&provider.claims(json!({ "sub": "2", "email": "b@example.com" })));
    for (email, is_admitted) in [("b@other.example", false), ("b@example.com", true)] {
        provider.script.lock().unwrap().user_info = json!({ "sub": "2", "email": email, "email_verified": true });
        let reply = redeem(&server, &provider, json!({ "id_token": id_token, "access_token": "a1" })).await;
        assert_eq!(reply.status < 300, is_admitted, "{email}");
    }
}

async fn an_issuer_that_is_open_to_all_makes_no_account_until_the_admin_says_so(db: Database) {
    let provider = Provider::start().await;
    let of_tenant = |tenant: &str| format!("{}/{tenant}/v2.0", provider.issuer);
    provider.script.lock().unwrap().metadata["issuer"] = of_tenant("{tenantid}").into();
    let open = async |admission| {
        let mut settings = provider.settings(None);
        let oidc = settings.oidc.as_mut().unwrap();
        (oidc.issuer, oidc.admission) = (of_tenant("common"), admission);
        db.open_with(settings).await
    };
    let (unstated, anyone) = (open(Admission::Unstated).await, open(Admission::Anyone).await);
    let account = |tenant| json!({ "iss": of_tenant(tenant), "tid": tenant });
    assert!(
        sign_in(&unstated, &provider, account("t1")).await.refused(403, "sign-in-refused").contains("--oidc-domains")
    );
    sign_in(&anyone, &provider, account("t1")).await.ok();
    sign_in(&unstated, &provider, account("t1")).await.ok();
    sign_in(&unstated, &provider, account("t2")).await.refused(403, "sign-in-refused");
    sign_in(&anyone, &provider, json!({ "iss": of_tenant("t1"), "tid": "t2" })).await.refused(403, "sign-in-refused");
}
