//! Counts what each reply costs against the caps.

use crate::{Budget, Cost, Event, Ledger, ModelError, Reply, Request, tokens};

#[derive(Clone, Copy)]
pub(crate) struct Spending<'a> {
    pub ledger: &'a dyn Ledger,
    pub budget: &'a Budget,
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

impl Spending<'_> {
    pub(crate) async fn check(self) -> Result<(), ModelError> {
        let today = self.ledger.spend(Cost::default()).await?;
        let warn = |warning| (self.on_event)(Event::Warning(warning));
        self.budget.check_cost(today, &warn).map_err(ModelError::Capped)
    }

    /// A reply that broke off is paid for too.
    pub(crate) async fn count(self, request: &Request, text: &str, reply: Option<&Reply>) -> Result<(), ModelError> {
        let counted = reply.and_then(|reply| reply.tokens);
        let estimate = || tokens::of_exchange(request, text, reply.map_or(&[], |reply| &reply.calls));
        let cost = self.budget.add_reply(counted.unwrap_or_else(estimate), counted.is_none());
        (self.on_event)(Event::Spent(self.budget.spent()));
        self.ledger.spend(cost).await.map(drop)
    }
}
