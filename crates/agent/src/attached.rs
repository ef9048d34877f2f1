//! The files that come with a request, as a model gets them.

use std::sync::Arc;

use crate::{Message, Request, prompt, tokens};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attached {
    pub name: String,
    pub content: AttachedContent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AttachedContent {
    /// Other people's text, not yet fenced.
    Text(String),
    /// Shared, because fitting a prompt builds its messages many times over.
    Image { media_type: String, base64: Arc<str> },
}

impl Attached {
    /// It takes no less than this of a context.
    pub fn tokens(&self) -> usize {
        match &self.content {
            AttachedContent::Text(text) => tokens::of_text(text),
            AttachedContent::Image { .. } => tokens::IMAGE,
        }
    }

    /// Its media type and its data in base64, if it is an image.
    pub(crate) fn image(&self) -> Option<(&str, &str)> {
        match &self.content {
            AttachedContent::Text(_) => None,
            AttachedContent::Image { media_type, base64 } => Some((media_type, base64)),
        }
    }

    /// What stands for an image that is not sent, so that the model does not make one up.
    pub(crate) fn unseen(&self) -> Self {
        let text = prompt::fill(include_str!("../prompts/image_unseen.txt"), &[]);
        Self { name: self.name.clone(), content: AttachedContent::Text(text) }
    }

    /// `request`, after the fenced text of its attachments. Images are only named, in their order.
    pub(crate) fn before(attachments: &[Self], request: &str) -> String {
        if attachments.is_empty() {
            return request.to_owned();
        }
        let fenced = attachments.iter().map(|attached| match &attached.content {
            AttachedContent::Text(text) => prompt::fence("attachment", &attached.name, text),
            AttachedContent::Image { .. } => prompt::fence("attachment", &attached.name, "[An image in this message]"),
        });
        let fenced = fenced.collect::<Vec<_>>().join("\n\n");
        prompt::fill(include_str!("../prompts/attachments.txt"), &[("attachments", &fenced), ("request", request)])
    }
}

impl Request {
    pub fn has_images(&self) -> bool {
        self.messages.iter().any(|message| matches!(message, Message::User(user) if user.images().next().is_some()))
    }

    pub(crate) fn leave_out_images(&mut self) {
        for message in &mut self.messages {
            let Message::User(user) = message else { continue };
            for attached in user.attachments.iter_mut().filter(|attached| attached.image().is_some()) {
                *attached = attached.unseen();
            }
        }
    }
}
