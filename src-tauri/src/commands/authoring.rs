//! Cards, attachments, and conversations as files.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{Attachment, Card, CardId, ConversationFormat, ConversationId, Error, PlaybookId, RunId};
use tauri::{AppHandle, State};
use tauri_plugin_clipboard_manager::ClipboardExt;

use crate::host::Host;

blocking_commands! {
    fn list_cards(app, conversation: ConversationId) -> Vec<Card> { app.cards().list_cards(User, &conversation) }
    fn list_run_cards(app, run: RunId) -> Vec<Card> { app.cards().list_cards(User, &run) }
    fn accept_card(app, id: CardId, shown: String) -> Card { app.cards().accept_card(User, &id, &shown) }
    fn discard_card(app, id: CardId) -> () { app.cards().discard_card(User, &id) }
    fn edit_card_first(app, id: CardId) -> PlaybookId { app.cards().edit_card_first(User, &id) }
    fn attach_path(app, path: PathBuf) -> Attachment { app.chat().attach_path(User, &path) }
    fn attach_bytes(app, name: String, base64: String) -> Attachment { app.chat().attach_bytes(User, &name, &base64) }
    fn attachment_data(app, digest: String) -> String { app.chat().attachment_data(User, &digest) }
    fn export_conversation(app, id: ConversationId, path: PathBuf, format: ConversationFormat) -> () {
        app.chat().export_conversation(User, &id, &path, format)
    }
    fn import_conversation(app, path: PathBuf) -> ConversationId { app.chat().import_conversation(User, &path) }
}

/// Null if the clipboard holds no image.
#[tauri::command]
#[specta::specta]
pub async fn attach_clipboard_image(shell: AppHandle, host: State<'_, Host>) -> Result<Option<Attachment>, Error> {
    host.blocking(move |app| {
        // The plugin reports an empty clipboard and a fault alike, as text.
        let image = shell.clipboard().read_image().inspect_err(|error| tracing::debug!(%error, "no image to paste"));
        image.ok().map(|image| app.chat().attach_pixels(User, image.width(), image.height(), image.rgba())).transpose()
    })
    .await
}
