use playbook_code::Code;

use super::Layer;

/// Why a layer may not have a value. The messages are for users.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Its author has not let others change {0}. That takes `editable` in its playbook.yaml.")]
    NotEditable(&'static str),
    #[error("Steps cannot be changed with a setting. Change the playbook itself, or a copy of it.")]
    Steps,
    #[error("It is switched off by {0}, and cannot be switched on from here.")]
    Off(Layer),
    #[error("Its {surface} use is switched off by {by}, and cannot be switched on from here.")]
    RuledOut { surface: String, by: Layer },
    #[error("{0}")]
    Invalid(String),
}

impl Refusal {
    pub fn code(&self) -> Code {
        match self {
            Self::NotEditable(_) | Self::Steps => Code::NotEditable,
            Self::Off(_) | Self::RuledOut { .. } => Code::Overruled,
            Self::Invalid(_) => Code::BadOverride,
        }
    }
}
