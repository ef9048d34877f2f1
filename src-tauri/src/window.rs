use std::path::Path;

use tauri::{AppHandle, Url, WebviewUrl, WebviewWindowBuilder};

/// The page's own storage lies in `home`, so that two libraries share nothing.
pub fn open_main(shell: &AppHandle, home: Option<&Path>) -> tauri::Result<()> {
    let mut window = WebviewWindowBuilder::new(shell, "main", WebviewUrl::default())
        .title("Playbooks")
        .inner_size(1180.0, 780.0)
        .min_inner_size(640.0, 480.0)
        .center()
        .on_navigation(is_our_page);
    if let Some(home) = home {
        window = window.data_directory(home.join("webview"));
    }
    window.build().map(drop)
}

/// No link, form or dropped URL may put another page where our commands can be called.
fn is_our_page(url: &Url) -> bool {
    match (url.scheme(), url.host_str()) {
        ("tauri", _) | ("about", None) | ("http", Some("tauri.localhost")) => true,
        ("http", Some("localhost")) => tauri::is_dev(),
        _ => false,
    }
}
