use crate::output::Output;

/// Prints the address of a sign-in page, and opens it unless the user will.
pub fn show_sign_in(output: Output, page: &str, only_print: bool) -> playbook_app::Result<()> {
    output.note(&format!("Sign in at this address, in a browser on this computer:\n{page}"));
    let opened = match std::env::var("BROWSER") {
        _ if only_print => Ok(()),
        Ok(browser) if !browser.is_empty() => open::with_detached(page, browser),
        _ => open::that_detached(page),
    };
    opened.unwrap_or_else(|error| output.note(&format!("warning: no browser could be opened: {error}.")));
    Ok(())
}
