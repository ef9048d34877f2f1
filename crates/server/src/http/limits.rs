//! Rate limits. Each replica counts for itself, and lets a minute's allowance come in one burst.

use std::{
    hash::Hash,
    num::NonZeroU32,
    sync::atomic::{AtomicU32, Ordering},
};

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};

use super::extract::Address;
use crate::{Error, Result, Settings, accounts::Caller};

/// A sign-in may add a user, and a discovery index may read the whole catalog, both without a token.
const COSTLY_PER_MINUTE: NonZeroU32 = NonZeroU32::new(60).unwrap();
const CHECKS_BETWEEN_SWEEPS: u32 = 10_000;

pub(crate) struct Limits {
    users: Option<Limiter<i64>>,
    strangers: Option<Limiter<Address>>,
    costly: Option<Limiter<Address>>,
}

impl Limits {
    pub fn new(settings: &Settings) -> Self {
        let rate = settings.requests_per_minute;
        Self {
            users: rate.map(Limiter::new),
            strangers: rate.map(Limiter::new),
            costly: rate.map(|rate| Limiter::new(rate.min(COSTLY_PER_MINUTE))),
        }
    }

    pub(super) fn user(&self, caller: &Caller) -> Result<()> {
        self.users.as_ref().map_or(Ok(()), |limiter| limiter.check(&caller.key))
    }

    /// A request without a valid token.
    pub(super) fn stranger(&self, address: Address) -> Result<()> {
        self.strangers.as_ref().map_or(Ok(()), |limiter| limiter.check(&address))
    }

    pub(super) fn costly(&self, address: Address) -> Result<()> {
        self.costly.as_ref().map_or(Ok(()), |limiter| limiter.check(&address))
    }
}

struct Limiter<K: Hash + Eq + Clone> {
    buckets: DefaultKeyedRateLimiter<K>,
    checks: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limiter<K> {
    fn new(per_minute: NonZeroU32) -> Self {
        Self { buckets: DefaultKeyedRateLimiter::keyed(Quota::per_minute(per_minute)), checks: AtomicU32::new(1) }
    }

    fn check(&self, key: &K) -> Result<()> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_SWEEPS) {
            self.buckets.retain_recent();
        }
        let refusal = self.buckets.check_key(key);
        refusal.map_err(|until| Error::RateLimited(until.wait_time_from(self.buckets.clock().now())))
    }
}
