//! The reader's errors and notices, with the flags that would settle them.

use anyhow::anyhow;
use pegsol_core::read::{Notice, ReadError};

pub fn error(error: ReadError) -> anyhow::Error {
    anyhow!(error.explain(|option, value| match option {
        "legend" => format!("--legend '{}'", value.replace('\'', r"'\''")),
        _ => format!("--{} {value}", option.replace('_', "-")),
    }))
}

pub fn notice(notice: &Notice) -> String {
    match notice {
        Notice::MaybeTriangle => format!("{notice}; for a triangle's jumps, add --grid triangular"),
        Notice::OtherCounting(first) => format!("{notice}; if that was meant, add --count-from {first}"),
        _ => notice.to_string(),
    }
}
