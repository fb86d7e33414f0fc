//! Nothing in the input is dropped unread: each attribute, kind of metadata, module flag, target feature and flag of
//! llc is honoured, known to be harmless, or refused.

mod row;
mod table;

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use self::row::{Row, Verdict};

/// The way out of any refusal.
pub const HELP: &str = "remove it, or compile with llc";

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "they display as what they are")]
pub enum Subject {
    Attribute,
    Metadata,
    NamedMetadata,
    ModuleFlag,
    Bundle,
    Property,
    Feature,
    Flag,
}

impl Subject {
    /// In the order of the manual.
    pub const ALL: [Self; 8] = [
        Self::Attribute,
        Self::Metadata,
        Self::NamedMetadata,
        Self::ModuleFlag,
        Self::Bundle,
        Self::Property,
        Self::Feature,
        Self::Flag,
    ];

    /// Its part of the table.
    pub fn rows(self) -> &'static [Row] {
        match self {
            Self::Attribute => table::ATTRIBUTES,
            Self::Metadata => table::METADATA,
            Self::NamedMetadata => table::NAMED_METADATA,
            Self::ModuleFlag => table::MODULE_FLAGS,
            Self::Bundle => table::BUNDLES,
            Self::Property => table::PROPERTIES,
            Self::Feature => table::FEATURES,
            Self::Flag => table::FLAGS,
        }
    }

    /// Each name with its row.
    pub fn entries(self) -> impl Iterator<Item = (&'static str, &'static Row)> {
        self.rows().iter().flat_map(|row| row.names().map(move |name| (name, row)))
    }

    /// The entry for a name, as the table spells it.
    pub fn find(self, name: &str) -> Option<(&'static str, &'static Row)> {
        type Index = FxHashMap<&'static str, &'static Row>;
        static INDICES: [OnceLock<Index>; 8] = [const { OnceLock::new() }; 8];
        let index = INDICES[self as usize].get_or_init(|| self.entries().collect());
        index.get_key_value(name).map(|(&name, &row)| (name, row))
    }

    /// The message for something that a row refuses, which the input spells `written`.
    pub fn refusal(self, written: &str, row: &Row) -> String {
        format!("the {self} `{written}` is not supported: {}", row.reason)
    }

    /// The warning for a name that is not in the table, if it looks meant for this target. Front ends are free to
    /// use any other name for their own ends.
    pub fn warning(self, name: &str) -> Option<String> {
        let is_ours = ["amdgpu", "amdgcn", "amdhsa"].iter().any(|start| name.starts_with(start));
        is_ours.then(|| format!("unknown {self} `{}` is ignored", name.escape_debug()))
    }

    /// A suggestion of the known name that is nearest to a misspelt one.
    pub fn did_you_mean(self, name: &str) -> Option<String> {
        crate::spelling::did_you_mean(name, self.entries().map(|(name, _)| name))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Attribute => "attribute",
            Self::Metadata => "metadata",
            Self::NamedMetadata => "named metadata",
            Self::ModuleFlag => "module flag",
            Self::Bundle => "operand bundle",
            Self::Property => "property",
            Self::Feature => "feature",
            Self::Flag => "option",
        })
    }
}
