//! Cards, attachments, and conversations as files.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{Attachment, Card, CardId, ConversationFormat, ConversationId, Error, PlaybookId};
use tauri::{AppHandle, State};
use tauri_plugin_clipboard_manager::ClipboardExt;

use crate::host::Host;

blocking_commands! {
    fn list_cards(app, conversation: ConversationId) -> Vec<Card> { app.list_cards(User, &conversation) }
    fn accept_card(app, id: CardId, shown: String) -> Card { app.accept_card(User, &id, &shown) }
    fn discard_card(app, id: CardId) -> () { app.discard_card(User, &id) }
    fn edit_card_first(app, id: CardId) -> PlaybookId { app.edit_card_first(User, &id) }
    fn attach_path(app, path: PathBuf) -> Attachment { app.attach_path(User, &path) }
    fn attach_bytes(app, name: String, base64: String) -> Attachment { app.attach_bytes(User, &name, &base64) }
    fn attachment_data(app, digest: String) -> String { app.attachment_data(User, &digest) }
    fn export_conversation(app, id: ConversationId, path: PathBuf, format: ConversationFormat) -> () {
        app.export_conversation(User, &id, &path, format)
    }
    fn import_conversation(app, path: PathBuf) -> ConversationId { app.import_conversation(User, &path) }
}

/// Null if the clipboard holds no image.
#[tauri::command]
#[specta::specta]
pub async fn attach_clipboard_image(shell: AppHandle, host: State<'_, Host>) -> Result<Option<Attachment>, Error> {
    host.blocking(move |app| {
        // The plugin reports an empty clipboard and a fault alike, as text.
        let image = shell.clipboard().read_image().inspect_err(|error| tracing::debug!(%error, "no image to paste"));
        image.ok().map(|image| app.attach_pixels(User, image.width(), image.height(), image.rgba())).transpose()
    })
    .await
}
