//! From each `--bind` to the tables of the groups.

use std::collections::BTreeMap;

use amdgcn_lower::run::Device;
use amdgcn_lower::run::files::Session;
use amdgcn_wgsl::{Binding, Count, Error, Layout, SLOT_BYTES};

use super::resource;

/// A group's table has a slot for every number up to its last.
const LAST_BINDING: u32 = 65_535;

/// A group, and a binding in it.
type Place = (u32, u32);
type Slot = [u32; SLOT_BYTES as usize / 4];

/// The slots of the bindings that an entry point uses.
pub struct Bindings(BTreeMap<Place, Slot>);

impl Bindings {
    /// Each of `texts` is `GROUP.BINDING=VALUE`. It may be for any binding that the module declares, so that
    /// one command line serves all its entry points. Every refusal lists those of this entry point.
    pub fn load(
        entry: &str,
        layout: &Layout,
        declared: &[Binding],
        texts: &[String],
        session: &mut Session,
    ) -> Result<Self, Error> {
        Self::load_all(&layout.bindings, declared, texts, session)
            .map_err(|error| error.note(listing(entry, &layout.bindings)))
    }

    fn load_all(
        used: &[Binding],
        declared: &[Binding],
        texts: &[String],
        session: &mut Session,
    ) -> Result<Self, Error> {
        let mut given = BTreeMap::<Place, (&Binding, Vec<&str>)>::new();
        for text in texts {
            let unreadable = || Error::new(format!("`{}` is not GROUP.BINDING=VALUE", text.escape_debug()));
            let (at @ (group, binding), value) = parse(text).ok_or_else(unreadable)?;
            let found = used.iter().chain(declared).find(|&it| place(it) == at);
            let found =
                found.ok_or_else(|| Error::new(format!("nothing is declared at {group}.{binding}")))?;
            given.entry(at).or_insert((found, Vec::new())).1.push(value);
        }
        let missing: Vec<_> = used.iter().filter(|&it| !given.contains_key(&place(it))).map(name).collect();
        if !missing.is_empty() {
            return Err(Error::new(format!("there is no --bind for {}", missing.join(", "))));
        }
        let mut slots = BTreeMap::new();
        for (at, (binding, values)) in given {
            let slot = slot(binding, &values, session).map_err(|error| error.about(name(binding)))?;
            slots.insert(at, slot);
        }
        Ok(Self(slots))
    }

    /// Puts a group's table into the device's memory, and gives its address.
    pub fn table(&self, group: u32, device: &mut Device) -> Result<u64, Error> {
        let mut table = Vec::new();
        for (&(_, binding), &slot) in self.0.range((group, 0)..=(group, u32::MAX)) {
            table.resize(binding as usize, Slot::default());
            table.push(slot);
        }
        Ok(device.buffer(&table)?.address())
    }
}

fn parse(text: &str) -> Option<(Place, &str)> {
    let (place, value) = text.split_once('=')?;
    let (group, binding) = place.split_once('.')?;
    Some(((group.parse().ok()?, binding.parse().ok()?), value))
}

fn slot(binding: &Binding, values: &[&str], session: &mut Session) -> Result<Slot, Error> {
    let wanted = match binding.array {
        None => 1,
        Some(Count::Fixed(count)) => count as usize,
        Some(Count::Runtime) => values.len(),
    };
    if values.len() != wanted {
        return Err(Error::new(format!("it takes {wanted} --bind, not {}", values.len())));
    } else if binding.binding > LAST_BINDING {
        return Err(Error::new(format!("a run takes bindings up to {LAST_BINDING}")));
    }
    let load =
        |value: &&str| resource::descriptor(&binding.resource, value, session).map(|dwords| padded(&dwords));
    let elements = values.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    if binding.array.is_none() {
        return Ok(elements[0]);
    }
    let address = session.device.buffer(&elements)?.address();
    Ok(padded(&[address as u32, (address >> 32) as u32, elements.len() as u32]))
}

fn padded(dwords: &[u32]) -> Slot {
    std::array::from_fn(|index| dwords.get(index).copied().unwrap_or(0))
}

fn place(binding: &Binding) -> Place {
    (binding.group, binding.binding)
}

fn name(binding: &Binding) -> String {
    format!("{}.{} `{}`", binding.group, binding.binding, binding.name)
}

fn listing(entry: &str, bindings: &[Binding]) -> String {
    let line = |binding: &Binding| {
        let count = match binding.array {
            None => String::new(),
            Some(Count::Fixed(count)) => format!("{count} times "),
            Some(Count::Runtime) => "one or more times ".into(),
        };
        let Binding { group, binding: number, name, resource, .. } = binding;
        format!("\n  {group}.{number}  {name}: {count}{}", resource::describe(resource))
    };
    match bindings {
        [] => format!("`{entry}` has no bindings"),
        _ => format!("`{entry}` has these bindings:{}", bindings.iter().map(line).collect::<String>()),
    }
}
