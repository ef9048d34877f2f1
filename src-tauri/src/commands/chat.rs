use playbook_app::Caller::User;
use playbook_app::{
    Conversation, ConversationId, Error, Input, ModelChoice, Playbook, Turn, TurnEvent, TurnId, TurnRequest,
};
use tauri::ipc::Channel;
use tauri::{State, WebviewWindow};

use crate::host::{Host, relay};
use crate::notify;

blocking_commands! {
    fn complete_name(app, prefix: String) -> Vec<Playbook> { app.library().complete_name(User, &prefix) }
    fn near_names(app, name: String) -> Vec<String> { app.library().near_names(User, &name) }
    fn argument_fields(app, name: String) -> Vec<Input> { app.library().argument_fields(User, &name) }
    fn arguments_for(app, name: String, values: Vec<String>) -> String { app.library().arguments_for(User, &name, &values) }
    fn conversation_model(app, id: ConversationId) -> Option<ModelChoice> { app.chat().conversation_model(User, &id) }
    fn set_conversation_model(app, id: ConversationId, model: ModelChoice) -> () {
        app.chat().set_conversation_model(User, &id, &model)
    }
    fn list_conversations(app, query: String, most: u32) -> Vec<Conversation> {
        app.chat().latest_conversations(User, &query, most)
    }
    fn find_conversation(app, id: ConversationId) -> Option<Conversation> { app.chat().find_conversation(User, &id) }
    fn list_turns(app, conversation: ConversationId, first: Option<TurnId>) -> Vec<Turn> {
        app.chat().list_turns_from(User, &conversation, first.as_ref())
    }
    fn show_version(app, turn: TurnId) -> () { app.chat().show_version(User, &turn) }
    fn stop_turn(app, turn: TurnId) -> () { app.engine().stop_turn(User, &turn) }
    fn rename_conversation(app, id: ConversationId, title: String) -> () { app.chat().rename_conversation(User, &id, &title) }
}

#[tauri::command]
#[specta::specta]
pub async fn run_turn(
    host: State<'_, Host>,
    window: WebviewWindow,
    request: TurnRequest,
    job: String,
    on_event: Channel<TurnEvent>,
) -> Result<Turn, Error> {
    let (app, relay, origin) = (host.app()?, relay(on_event), window.clone());
    let on_event = move |event| {
        if let TurnEvent::Approval { approval: Some(_) } = event {
            notify::needs_approval(&origin);
        }
        relay(event);
    };
    let turn = host.job(job, |cancel| app.chat().run_turn(User, request, on_event, cancel)).await?;
    notify::ended(&window, &turn);
    Ok(turn)
}
