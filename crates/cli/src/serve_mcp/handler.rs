//! Routes each request, off the thread that speaks the protocol, and tells the client of changes.

use std::sync::{Arc, Once};

use playbook_app::{App, Caller, CancellationToken, Code, Error, McpSession};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, GetSkillRequestParams,
    GetSkillResult, Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListSkillsResult, ListToolsResult, PaginatedRequestParams, ReadResourceDirectoryRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use super::{prompts, resources, tools};

type Answer<T> = Result<T, ErrorData>;
type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub struct Handler {
    app: App,
    session: Arc<McpSession>,
    caught_up: Arc<Once>,
}

impl Handler {
    pub fn new(app: &App) -> Result<Self, Error> {
        let session = Arc::new(app.serving().open_mcp_session(Caller::McpClient)?);
        Ok(Self { app: app.clone(), session, caught_up: Arc::new(Once::new()) })
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&McpSession) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (app, session, caught_up) = (self.app.clone(), Arc::clone(&self.session), Arc::clone(&self.caught_up));
        // A linked folder may have been edited while nothing was running.
        let catch_up =
            move || app.folders().refresh_links().unwrap_or_else(|error| tracing::warn!(%error, "links are behind"));
        tokio::task::spawn_blocking(move || {
            caught_up.call_once(catch_up);
            work(&session)
        })
        .await?
    }

    async fn page<T: Send + 'static>(
        &self,
        page: Page,
        list: fn(&McpSession, Option<&str>) -> Result<T, Error>,
    ) -> Answer<T> {
        self.blocking(move |session| list(session, page.and_then(|page| page.cursor).as_deref())).await.map_err(refusal)
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_tools()
            .enable_skills_with_directory_read();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("playbooks", env!("CARGO_PKG_VERSION")).with_title("Playbooks"))
            .with_instructions(include_str!("prompts/instructions.txt").trim_end())
    }

    async fn list_prompts(&self, page: Page, _: Context) -> Answer<ListPromptsResult> {
        self.page(page, prompts::list).await
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Answer<GetPromptResponse> {
        let got =
            self.blocking(move |session| prompts::get(session, &request.name, &request.arguments.unwrap_or_default()));
        got.await.map(Into::into).map_err(refusal)
    }

    async fn list_resources(&self, page: Page, _: Context) -> Answer<ListResourcesResult> {
        self.page(page, resources::list).await
    }

    async fn list_resource_templates(&self, _: Page, _: Context) -> Answer<ListResourceTemplatesResult> {
        Ok(resources::templates())
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, _: Context) -> Answer<ReadResourceResponse> {
        let read = self.blocking(move |session| resources::read(session, &request.uri)).await;
        read.map(Into::into).map_err(|error| match error.code {
            Code::NotFound | Code::UnknownPlaybook => ErrorData::resource_not_found(error.message, None),
            _ => refusal(error),
        })
    }

    async fn read_resource_directory(
        &self,
        request: ReadResourceDirectoryRequestParams,
        _: Context,
    ) -> Answer<ListResourcesResult> {
        let read =
            self.blocking(move |session| resources::read_directory(session, &request.uri, request.cursor.as_deref()));
        read.await.map_err(refusal)
    }

    async fn list_skills(&self, page: Page, _: Context) -> Answer<ListSkillsResult> {
        self.page(page, resources::list_skills).await
    }

    async fn get_skill(&self, request: GetSkillRequestParams, _: Context) -> Answer<GetSkillResult> {
        self.blocking(move |session| resources::get_skill(session, &request.uri)).await.map_err(refusal)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse> {
        let CallToolRequestParams { name, arguments, .. } = request;
        if !tools::list().iter().any(|tool| tool.name == name) {
            return Err(ErrorData::invalid_params(format!("There is no tool \"{name}\"."), None));
        }
        let client = context.client_info().map(|client| client.title.unwrap_or(client.name)).unwrap_or_default();
        let app = self.app.clone();
        let call =
            move |session: &McpSession| Ok(tools::call(&app, session, &client, &name, arguments.unwrap_or_default()));
        self.blocking(call).await.map(Into::into).map_err(refusal)
    }

    /// A client that began with `initialize` is told of changes unasked.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let (session, peer) = (Arc::clone(&self.session), context.peer);
        let tell = async move {
            let (mut changes, forever) = (session.changes()?, CancellationToken::new());
            while changes.next(&forever).await?
                && peer.notify_prompt_list_changed().await.is_ok()
                && peer.notify_resource_list_changed().await.is_ok()
            {}
            Ok::<_, Error>(())
        };
        tokio::spawn(async {
            tell.await.inspect_err(|error| tracing::error!(%error, "changes are no longer announced"))
        });
    }

    /// From the protocol's version 2026-07-28 on, a client has to ask.
    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        let mut changes = Arc::clone(&self.session).changes().map_err(refusal)?;
        let (sink, wanted) = (context.sink(), context.accepted());
        while changes.next(&context.request_context().ct).await.map_err(refusal)?
            && (wanted.prompts_list_changed != Some(true) || sink.notify_prompt_list_changed().await.is_ok())
            && (wanted.resources_list_changed != Some(true) || sink.notify_resource_list_changed().await.is_ok())
        {
        }
        Ok(())
    }
}

fn refusal(Error { code, message }: Error) -> ErrorData {
    let data = Some(json!({"code": code}));
    match code {
        Code::BadInput | Code::InvalidPath | Code::NotFound | Code::TooLarge | Code::UnknownPlaybook => {
            ErrorData::invalid_params(message, data)
        }
        _ => ErrorData::internal_error(message, data),
    }
}
