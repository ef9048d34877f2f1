use playbook_testkit::WebServer;

use super::*;

#[tokio::test]
async fn a_page_is_fetched_once_approved_and_read_as_text() {
    let (home, site) = (Home::new(), WebServer::start());
    let html = b"<style>p{}</style><script>track()</script><h1>Caf\xE9</h1><p>Tea &amp; <a href='/toast'>toast</a>";
    let url = site.page("/menu", "text/html; charset=ISO-8859-1", html);

    let ran = home.deny("fetch_url", json!({"url": url})).await;
    assert_eq!(ran.questions(), [(AskedEffect::Read, site.host())]);
    assert!(site.visits().is_empty());

    let ran = home.allow("fetch_url", json!({"url": url})).await;
    assert_eq!(ran.done(), "# Café\n\nTea & [toast](/toast)\n");
    assert_eq!(ran.turn.sources, [url]);
}

#[tokio::test]
async fn each_host_of_a_redirect_is_approved_before_it_is_asked() {
    let (home, first, second) = (Home::new(), WebServer::start(), WebServer::start());
    let end = second.page("/end", "text/plain", "arrived");
    first.redirect("/middle", &end);
    let start = json!({"url": first.redirect("/start", "middle")});

    let only_first = |asked: &Approval| if asked.scope == Some(first.host()) { Decision::Once } else { Decision::Deny };
    let ran = home.call("fetch_url", start.clone(), only_first).await;
    assert_eq!(ran.questions(), [(AskedEffect::Read, first.host()), (AskedEffect::Read, second.host())]);
    ran.output(CallState::Denied);
    assert!(second.visits().is_empty());

    let ran = home.allow("fetch_url", start).await;
    assert_eq!((ran.done(), &ran.turn.sources[..]), ("arrived", &[end][..]));
}

#[tokio::test]
async fn what_cannot_be_fetched_says_why() {
    let (home, site) = (Home::new(), WebServer::start());
    let file = format!("file://{}", home.shown("private/secret.txt"));
    for (url, reason) in [
        (site.redirect("/file", &file), "Only http and https"),
        (file, "Only http and https"),
        ("menu".to_owned(), "no web address"),
        (format!("http://user:pass@{}/", site.host()), "user name"),
        (site.redirect("/loop", "/loop"), "still redirecting"),
        (site.url("/missing"), "404"),
        (site.page("/image", "image/png", b"\x89PNG\0"), "not text"),
    ] {
        let ran = home.allow("fetch_url", json!({"url": url})).await;
        ran.failed_with(reason);
        assert!(ran.turn.sources.is_empty());
    }
}

#[tokio::test]
async fn a_huge_page_is_cut_and_a_deep_one_is_read() {
    let (home, site) = (Home::new(), WebServer::start());
    let huge = site.page("/huge", "text/plain", "a line of text\n".repeat(600_000));
    let ran = home.allow("fetch_url", json!({"url": huge})).await;
    assert!(ran.done().len() < 4_200_000 && ran.done().ends_with("[Only the first 4 MiB were fetched.]"));

    let deep = site.page("/deep", "text/html", format!("{}bottom", "<span>".repeat(20_000)));
    assert_eq!(home.allow("fetch_url", json!({"url": deep})).await.done().trim(), "bottom");
}
