//! Prices and context sizes, from the public list that the LiteLLM project keeps.
//!
//! We keep the part that we need as a table. `scripts/update-prices` makes the one that ships, and the user can fetch
//! a newer one into the library.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use playbook_agent::{LongPrompts, Price, Service, Tariff, is_loopback};
use playbook_store::Topic;
use reqwest::Url;
use serde::Serialize;
use serde_json::Value;

use super::{ModelChoice, Models};
use crate::base::{Caller, Code, Error, Result};

pub const MOST_PRICE_LIST_BYTES: usize = 64 << 20;
const SHIPPED: &str = include_str!("prices.tsv");
const SETTING: &str = "price-list";
const SOURCE: &str = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json";
const PATIENCE: Duration = Duration::from_secs(120);
const HEAD: &str = "\
# From LiteLLM's model_prices_and_context_window.json. Copyright (c) 2023 Berri AI, under the MIT License.
# Prices are in millionths of a dollar for a million tokens. The long ones hold for a prompt above that many tokens.
# service\tmodel\tcontext\treply\tthinks\tinput\toutput\tcache read\tcache write\tlong above\tlong input\tlong output";
/// By the list's name for each.
const SERVICES: &[(&str, Service)] = &[
    ("anthropic", Service::Anthropic),
    ("azure", Service::Azure),
    ("cerebras", Service::Cerebras),
    ("deepseek", Service::DeepSeek),
    ("gemini", Service::Gemini),
    ("groq", Service::Groq),
    ("mistral", Service::Mistral),
    ("moonshot", Service::Moonshot),
    ("openai", Service::OpenAi),
    ("openrouter", Service::OpenRouter),
    ("together_ai", Service::Together),
    ("xai", Service::Xai),
];
/// OpenRouter charges what these makers do.
const MAKERS: &[(&str, &str)] =
    &[("anthropic", "anthropic"), ("google", "gemini"), ("openai", "openai"), ("x-ai", "xai")];

/// What the list says of one model.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Facts {
    pub context_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    pub thinks: Option<bool>,
    pub tariff: Option<Tariff>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct PriceList {
    /// When it was fetched.
    pub date: String,
    pub models: u32,
    /// With tabs between its columns.
    #[serde(skip)]
    pub table: String,
}

impl Models {
    pub fn price_list(&self, caller: Caller) -> Result<PriceList> {
        caller.require_user("read the price list")?;
        let [table, _] = self.tables()?;
        let models = table.lines().filter(|line| !line.starts_with('#')).count() as u32;
        Ok(PriceList { date: date(&table).to_owned(), models, table })
    }

    /// Fetches the newest list, unless `json` is a copy of it.
    pub async fn refresh_prices(&self, caller: Caller, json: Option<String>) -> Result<PriceList> {
        caller.require_user("refresh the price list")?;
        let json = match json {
            Some(json) => json.into_bytes(),
            None => fetch(self.state.options.variable("PLAYBOOK_PRICES_URL").unwrap_or(SOURCE)).await?,
        };
        let models = self.clone();
        tokio::task::spawn_blocking(move || {
            let table = table(&json)?;
            models.home.write(Topic::Settings, |db| Ok(db.set_setting(SETTING, &table)?))?;
            models.price_list(caller)
        })
        .await?
    }

    /// Only at the service's own address, since a reseller sets other prices and limits.
    pub(crate) fn facts(&self, choice: &ModelChoice) -> Result<Facts> {
        let service = Url::parse(&choice.base_url).ok().and_then(|url| Service::at(&url));
        let Some((name, _)) = SERVICES.iter().find(|(_, known)| Some(*known) == service) else {
            return Ok(Facts::default());
        };
        let (model, tables) = (choice.model.trim_start_matches("models/"), self.tables()?);
        let mut keys = vec![format!("{name}\t{model}\t")];
        if let (Some(Service::OpenRouter), Some((maker, model))) = (service, model.split_once('/')) {
            let makers = MAKERS.iter().filter(|(known, _)| *known == maker);
            keys.extend(
                makers.flat_map(|(_, name)| [model, &model.replace('.', "-")].map(|it| format!("{name}\t{it}\t"))),
            );
        }
        // A name may end in its release date.
        keys.extend(model.split_once("-20").map(|(undated, _)| format!("{name}\t{undated}\t")));
        let row = |key: &String| tables.iter().flat_map(|table| table.lines()).find_map(|line| line.strip_prefix(key));
        Ok(keys.iter().find_map(row).map(read_row).unwrap_or_default())
    }

    /// The newer first. A model that it has dropped is still in the older.
    fn tables(&self) -> Result<[String; 2]> {
        let fetched: String = self.home.read(|db| Ok(db.setting(SETTING)?))?.unwrap_or_default();
        Ok(if date(&fetched) >= date(SHIPPED) { [fetched, SHIPPED.into()] } else { [SHIPPED.into(), fetched] })
    }
}

fn date(table: &str) -> &str {
    table.lines().next().unwrap_or_default().trim_start_matches("# ")
}

fn read_row(row: &str) -> Facts {
    let mut cells = row.split('\t').map(|cell| cell.parse::<u64>().ok());
    let [context, reply, thinks, input, output, cache_read, cache_write, above, long_input, long_output] =
        std::array::from_fn(|_| cells.next().flatten());
    let price = |input: Option<u64>, output| input.zip(output).map(|(input, output)| Price { input, output });
    let tokens = |count: Option<u64>| count?.try_into().ok().filter(|count| *count >= 512);
    // The list has zeros where it knows no price.
    let tariff = price(input, output).filter(|price| price.input > 0).map(Tariff::plain).map(|plain| Tariff {
        cache_read: cache_read.unwrap_or(plain.cache_read),
        cache_write: cache_write.unwrap_or(plain.cache_write),
        long: tokens(above).zip(price(long_input, long_output)).map(|(above, price)| LongPrompts { above, price }),
        ..plain
    });
    Facts { context_tokens: tokens(context), reply_tokens: tokens(reply), thinks: thinks.map(|it| it == 1), tariff }
}

fn table(json: &[u8]) -> Result<String> {
    let invalid = |why: String| {
        Error::new(
            Code::InvalidPriceList,
            format!("That is not LiteLLM's price list: {why}. The prices stay as they were."),
        )
    };
    let list: BTreeMap<String, Value> = serde_json::from_slice(json).map_err(|error| invalid(error.to_string()))?;
    let mut rows = HashMap::new();
    for (name, entry) in &list {
        let service = entry["litellm_provider"].as_str().filter(|name| SERVICES.iter().any(|(known, _)| known == name));
        if let Some(service) = service.filter(|_| entry["mode"] == "chat" || entry["mode"] == "responses") {
            let model = name.strip_prefix(&format!("{service}/")).unwrap_or(name);
            // Azure's other entries are for regions, and no deployment has such a name.
            let is_regional = service == "azure" && model.contains('/');
            if !is_regional && !model.contains(char::is_control) {
                rows.insert(format!("{service}\t{model}"), row(service, entry));
            }
        }
    }
    let mut lines: Vec<_> = rows.into_iter().map(|(key, row)| format!("{key}\t{row}\n")).collect();
    if lines.is_empty() {
        return Err(invalid("it has no model of a service that Playbooks knows".into()));
    }
    lines.sort_unstable();
    Ok(format!("# {}\n{HEAD}\n{}", jiff::ZonedDateTime::now().date(), lines.concat()))
}

fn row(service: &str, entry: &Value) -> String {
    let price = |field: &str| {
        entry[field].as_f64().filter(|dollars| (0.0..1.0).contains(dollars)).map(|it| (it * 1e12).round() as u64)
    };
    let thinks = match service {
        "anthropic" => entry["thinking_always_on"] == true || entry["thinking_on_by_default"] == true,
        _ => entry["supports_reasoning"] == true,
    };
    let thousands = |field: &String| {
        field.strip_prefix("input_cost_per_token_above_")?.strip_suffix("k_tokens")?.parse::<u32>().ok()
    };
    let above = entry.as_object().into_iter().flat_map(|fields| fields.keys()).filter_map(thousands).min();
    let long = |side| price(&format!("{side}_cost_per_token_above_{}k_tokens", above?));
    let cells = [
        entry["max_input_tokens"].as_u64(),
        entry["max_output_tokens"].as_u64(),
        Some(thinks.into()),
        price("input_cost_per_token"),
        price("output_cost_per_token"),
        price("cache_read_input_token_cost"),
        price("cache_creation_input_token_cost"),
        above.map(|thousands| u64::from(thousands) * 1000),
        long("input"),
        long("output"),
    ];
    cells.map(|cell| cell.map(|number| number.to_string()).unwrap_or_default()).join("\t").trim_end().to_owned()
}

async fn fetch(url: &str) -> Result<Vec<u8>> {
    let failed = |error: reqwest::Error| {
        let cause = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
        let message = format!(
            "The price list could not be fetched ({}). The prices stay as they were. Check your connection, and try again.",
            cause.unwrap_or(&error)
        );
        Error::new(Code::Unreachable, message)
    };
    let client = reqwest::Client::builder().timeout(PATIENCE);
    let client = if Url::parse(url).is_ok_and(|url| is_loopback(&url)) { client.no_proxy() } else { client };
    let response = client.build().map_err(failed)?.get(url).send().await.and_then(|it| it.error_for_status());
    let (mut response, mut bytes) = (response.map_err(failed)?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MOST_PRICE_LIST_BYTES {
            return Err(Error::new(
                Code::TooLarge,
                "The price list is larger than 64 MiB. The prices stay as they were.",
            ));
        }
    }
    Ok(bytes)
}
