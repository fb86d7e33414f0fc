//! The list of chips.

use amdgcn_isa::image::D16Format;
use amdgcn_isa::{Chip, Target};
use clap::builder::PossibleValuesParser;

/// A row for each chip: what its image unit has, and its other names.
pub fn table() -> String {
    let row = |[chip, family, unit, names]: [&str; 4]| {
        format!("{chip:17}{family:8}{unit:25}{names}").trim_end().to_owned() + "\n"
    };
    let chip_row = |chip: Chip| {
        let family = format!("GFX{}", chip.generation().number());
        row([chip.name(), &family, &image_features(Target::new(chip)), &chip.aliases().join(" ")])
    };
    row(["chip", "family", "images", "other names"]) + &Chip::all().map(chip_row).collect::<String>()
}

fn image_features(target: Target) -> String {
    if !target.has_images() {
        return "none".to_owned();
    }
    let unit = target.image_unit();
    let d16 = unit.d16().map(|format| if format == D16Format::Packed { "d16" } else { "unpacked-d16" });
    let others = [(unit.has_a16(), "a16"), (unit.has_g16(), "g16"), (target.has_nsa(), "nsa")];
    let features: Vec<_> =
        d16.into_iter().chain(others.into_iter().filter_map(|(has, name)| has.then_some(name))).collect();
    if features.is_empty() { "basic".to_owned() } else { features.join(" ") }
}

/// The command with the chips as the values of `--mcpu`, for a shell to complete.
pub fn offered_by(command: clap::Command) -> clap::Command {
    let names = || PossibleValuesParser::new(Chip::all().map(Chip::name));
    command
        .mut_args(|arg| if arg.get_id() == "mcpu" { arg.value_parser(names()) } else { arg })
        .mut_subcommands(offered_by)
}
