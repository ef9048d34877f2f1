//! One question to a model, outside any conversation, after worked examples.

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::fit::reply;
use crate::spending::Spending;
use crate::think_tags::ThinkTags;
use crate::{
    Budget, Delta, Event, Finish, Ledger, Message, Model, ModelError, Profile, Request, Shape, UserMessage, tokens,
};

pub struct Consultant<'a> {
    pub model: &'a dyn Model,
    pub ledger: &'a dyn Ledger,
    pub budget: &'a Budget,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    pub cancel: &'a CancellationToken,
}

/// A question whose answer is a JSON object.
pub struct Form {
    pub primer: &'static str,
    pub asked: String,
    /// Only a model in this process is held to it.
    pub schema: Value,
    /// What speaks against a `true`, in logits, for that model.
    pub doubt: f32,
    /// What the user is told meanwhile.
    pub notice: &'static str,
}

impl Form {
    /// An estimate of the prompt.
    pub fn tokens(&self) -> usize {
        tokens::of_text(self.primer) + tokens::of_text(&self.asked)
    }
}

impl Consultant<'_> {
    /// `None` unless the reply holds one JSON object. Of two, either might be one that the model only quotes.
    pub async fn fill_in(
        &self,
        Form { primer, asked, schema, doubt, notice }: &Form,
    ) -> Result<Option<Value>, ModelError> {
        let said = self.ask(primer, asked, Shape::Json { schema: schema.clone(), doubt: *doubt }, notice).await?;
        let object = said.find('{').zip(said.rfind('}')).and_then(|(start, end)| said.get(start..=end));
        Ok(object.and_then(|object| serde_json::from_str(object).ok()))
    }

    /// A primer is the instructions and then worked examples, each question before its answer, with a line `---`
    /// between any two. The reply comes without what the model thought first.
    pub(crate) async fn ask(
        &self,
        primer: &str,
        asked: &str,
        shape: Shape,
        notice: &str,
    ) -> Result<String, ModelError> {
        let Self { model, ledger, budget, on_event, cancel } = *self;
        let spending = Spending { ledger, budget, on_event };
        spending.check().await?;
        on_event(Event::Notice(notice.to_owned()));
        let request = request(primer, asked, shape, &model.profile());
        let mut is_overlaid = false;
        let mut sink = |delta| match delta {
            Delta::Notice(notice) => {
                is_overlaid = true;
                on_event(Event::Notice(notice));
            }
            Delta::Reading if std::mem::take(&mut is_overlaid) => on_event(Event::Notice(notice.to_owned())),
            Delta::Reading | Delta::Text(_) | Delta::Thought(_) => {}
        };
        let warn = |warning| on_event(Event::Warning(warning));
        let reply = tokio::select! {
            reply = model.complete(&request, &mut sink, cancel) => reply?,
            cap = budget.time_runs_out(&warn) => return Err(ModelError::Capped(cap)),
        };
        spending.count(&request, &reply.text, Some(&reply)).await?;
        let mut tags = ThinkTags::new(&model.profile().name);
        tags.push(&reply.text);
        tags.end(reply.finish == Finish::Complete);
        Ok(tags.answer().to_owned())
    }
}

/// A short reply is wanted, but a model may think first.
fn request(primer: &str, asked: &str, shape: Shape, profile: &Profile) -> Request {
    let mut parts = primer.split("\n---\n").map(str::trim).chain([asked]);
    let system = parts.next().unwrap_or_default().to_owned();
    let message = |(place, text): (usize, &str)| match place % 2 {
        0 => Message::User(UserMessage::new(text)),
        _ => Message::said(text),
    };
    let context = profile.context_tokens as usize;
    let mut request =
        Request { system, messages: parts.enumerate().map(message).collect(), shape, ..Request::default() };
    // In a very small context, the examples give way.
    while request.messages.len() > 1 && tokens::of_request(&request) + reply::reserved(profile, context) > context {
        request.messages.drain(..2);
    }
    request.max_tokens = reply::limit(profile, context, &request);
    request
}
