//! Reads Mesa's register files.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

#[derive(Default)]
pub struct Database {
    /// Those of one generation, by name.
    registers: BTreeMap<String, Register>,
    /// The names of values. A file may use those of an earlier one.
    enums: BTreeMap<String, BTreeMap<u64, String>>,
    /// By descriptor and field, its latest enum. From GFX10 on the files name none, and Mesa uses the old names.
    enum_of: BTreeMap<[String; 2], String>,
}

pub struct Register {
    pub address: u64,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub first: u32,
    pub bits: u32,
    /// The names of its values.
    pub values: BTreeMap<u64, String>,
}

impl Database {
    /// Adds what a file says of the generation that it calls `chip`.
    pub fn add(&mut self, path: &Path, chip: &str) -> Result<()> {
        let text =
            std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file: Value =
            serde_json::from_str(&text).with_context(|| format!("cannot parse {}", path.display()))?;
        for (name, values) in file["enums"].as_object().into_iter().flatten() {
            let entries =
                list(&values["entries"]).map(|entry| (number(&entry["value"]), string(&entry["name"])));
            self.enums.insert(name.clone(), entries.collect());
        }
        let is_own = |mapping: &&Value| list(&mapping["chips"]).any(|it| it == chip);
        for mapping in list(&file["register_mappings"]).filter(is_own) {
            let fields = list(&file["register_types"][string(&mapping["type_ref"])]["fields"]).map(|field| {
                let [first, last] = [0, 1].map(|end| number(&field["bits"][end]) as u32);
                let owner = string(&mapping["name"]).trim_end_matches(char::is_numeric).to_owned();
                let latest = self.enum_of.entry([owner, string(&field["name"])]).or_default();
                field["enum_ref"].as_str().into_iter().for_each(|own| own.clone_into(latest));
                let values = self.enums.get(latest).cloned().unwrap_or_default();
                Field { name: string(&field["name"]), first, bits: last - first + 1, values }
            });
            let register = Register { address: number(&mapping["map"]["at"]), fields: fields.collect() };
            self.registers.insert(string(&mapping["name"]), register);
        }
        Ok(())
    }

    pub fn forget_registers(&mut self) {
        self.registers.clear();
    }

    pub fn register(&self, name: &str) -> Option<&Register> {
        self.registers.get(name)
    }

    /// The fields of the registers `{prefix}0` and on, counted from the first one's bit 0, with split ones joined.
    /// A dword without fields goes by the name that `whole` has for its number.
    pub fn descriptor(&self, prefix: &str, whole: &[(u32, &str)]) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for (dword, register) in
            (0..).map_while(|dword| Some((dword, self.register(&format!("{prefix}{dword}"))?)))
        {
            let plain = whole.iter().filter(|&&(own, _)| own == dword && register.fields.is_empty());
            let plain = plain.map(|&(_, name)| Field {
                name: name.into(),
                first: 0,
                bits: 32,
                values: BTreeMap::new(),
            });
            for field in register.fields.iter().cloned().chain(plain) {
                let name = field.name.trim_end_matches("_LO").trim_end_matches("_HI").to_owned();
                let first = 32 * dword + field.first;
                match fields.iter_mut().find(|low| low.name == name && low.first + low.bits == first) {
                    Some(low) => low.bits += field.bits,
                    None => fields.push(Field { name, first, ..field }),
                }
            }
        }
        fields
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}
