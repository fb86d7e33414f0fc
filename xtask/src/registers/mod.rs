//! Compares descriptors and launch registers with Mesa's register files, on every generation.

mod database;

use std::path::PathBuf;

use amdgcn_isa::Chip;
use amdgcn_isa::Generation::{Gfx10, Gfx11};
use amdgcn_isa::descriptor::{BufferField, Field, ImageField, SamplerField};
use amdgcn_lower::descriptor::{
    AddressMode, Border, Buffer, Compare, Fields, Filter, Format, Image, Reduction, Sampler, View,
};
use amdgcn_lower::image::Dim;
use amdgcn_lower::shader::{Builder, Output, Stage};
use amdgcn_lower::{Compiler, Target};
use anyhow::{Context, Result, ensure};

use self::database::Database;

#[derive(clap::Args)]
pub struct Args {
    /// Mesa's src/amd/registers
    folder: PathBuf,
}

/// A chip, Mesa's name for its generation, and the file with its descriptors with the name that it has there.
const GENERATIONS: [(&str, &str, [&str; 2]); 10] = [
    ("gfx600", "gfx6", ["gfx6", "gfx6"]),
    ("gfx700", "gfx7", ["gfx7", "gfx7"]),
    ("gfx803", "gfx8", ["gfx8", "gfx8"]),
    ("gfx810", "gfx81", ["gfx81", "gfx81"]),
    ("gfx900", "gfx9", ["gfx9", "gfx9"]),
    ("gfx1010", "gfx10", ["gfx10-rsrc", "gfx10"]),
    ("gfx1030", "gfx103", ["gfx10-rsrc", "gfx103"]),
    ("gfx1100", "gfx11", ["gfx11-rsrc", "gfx11"]),
    ("gfx1150", "gfx115", ["gfx11-rsrc", "gfx11"]),
    ("gfx1200", "gfx12", ["gfx12-rsrc", "gfx12"]),
];

pub fn run(args: &Args) -> Result<()> {
    let (mut database, mut faults) = (Database::default(), 0);
    for (chip, generation, descriptors) in GENERATIONS {
        database.forget_registers();
        for [file, name] in [[generation; 2], descriptors] {
            database.add(&args.folder.join(file).with_extension("json"), name)?;
        }
        let mut check = Check { target: Target::new(chip)?, compared: 0, faults: Vec::new() };
        let chip = Chip::from_name(chip).context("unknown chip")?;
        // On GFX10 and GFX11 the last dword goes on with the address of the metadata.
        let has_long_address = (Gfx10..=Gfx11).contains(&chip.generation());
        let whole = [(0, "BASE_ADDRESS"), (7, "META_DATA_ADDRESS")];
        let image = database.descriptor("SQ_IMG_RSRC_WORD", &whole[..1 + usize::from(has_long_address)]);
        let sampler = database.descriptor("SQ_IMG_SAMP_WORD", &[]);
        let buffer = database.descriptor("SQ_BUF_RSRC_WORD", &[(0, "BASE_ADDRESS"), (2, "NUM_RECORDS")]);
        check.places(ImageField::all_on, chip, &image);
        check.places(SamplerField::all_on, chip, &sampler);
        check.places(BufferField::all_on, chip, &buffer);
        check.formats(&image, &buffer)?;
        check.dimensions(&image)?;
        check.samplers(&sampler)?;
        check.launches(&database)?;
        println!("{chip}: {} of {} agree", check.compared - check.faults.len(), check.compared);
        check.faults.iter().for_each(|fault| println!("  {fault}"));
        faults += check.faults.len();
    }
    ensure!(faults == 0, "{faults} differ from Mesa");
    Ok(())
}

struct Check {
    target: Target,
    compared: usize,
    faults: Vec<String>,
}

impl Check {
    fn expect(&mut self, holds: bool, fault: String) {
        self.compared += 1;
        self.faults.extend((!holds).then_some(fault));
    }

    /// A field that we know on any chip must lie where Mesa has it on this one, or be absent from both.
    fn places(&mut self, all_on: fn(Chip) -> Vec<Field>, chip: Chip, mesa: &[database::Field]) {
        let mut names: Vec<_> = Chip::all().flat_map(all_on).map(|field| field.name).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let ours = all_on(chip).iter().find(|it| it.name == name).map(|it| (it.first, it.bits));
            let theirs = mesa.iter().find(|it| it.name == name).map(|it| (it.first, it.bits));
            self.expect(ours == theirs, format!("{name} is at {ours:?}, and in Mesa at {theirs:?}"));
        }
    }

    /// Mesa's name for the field's value must end so. A field that the chip lacks is passed over.
    fn value(&mut self, fields: &Fields, mesa: &[database::Field], name: &str, ending: &str) {
        let Some(value) = fields.get(name) else { return };
        let meaning = mesa.iter().find(|it| it.name == name).and_then(|it| it.values.get(&value));
        let holds = meaning.is_some_and(|it| it.ends_with(ending));
        self.expect(holds, format!("{name} should be {ending}, but {value} is {meaning:?}"));
    }

    fn formats(&mut self, image: &[database::Field], buffer: &[database::Field]) -> Result<()> {
        let target = self.target.clone();
        for &format in Format::ALL {
            let layout = Image::new(Dim::D2, format, [1; 3]).layout(&target);
            let of_image =
                layout.and_then(|it| it.descriptor(0, &View::default())).map(|it| it.fields(&target));
            let of_buffer =
                Buffer::Texels { format, elements: 1 }.descriptor(0, &target).map(|it| it.fields(&target));
            ensure!(of_image.is_ok() || of_buffer.is_ok(), "{format:?} has no descriptor");
            // AMD names the parts from the high bits down.
            let bits = format.channel_bits().iter().rev().map(u8::to_string).collect::<Vec<_>>().join("_");
            let numeric = format!("{:?}", format.numeric()).to_uppercase();
            for (fields, mesa) in [(of_image, image), (of_buffer, buffer)] {
                let Ok(fields) = fields else { continue };
                self.value(&fields, mesa, "DATA_FORMAT", &format!("FORMAT_{bits}"));
                self.value(&fields, mesa, "NUM_FORMAT", &format!("FORMAT_{numeric}"));
                self.value(&fields, mesa, "FORMAT", &format!("FORMAT_{bits}_{numeric}"));
            }
        }
        Ok(())
    }

    fn dimensions(&mut self, mesa: &[database::Field]) -> Result<()> {
        let is_gfx9 = self.target.chip().starts_with("gfx9");
        let dimensions = [
            (Dim::D1, if is_gfx9 { "2D" } else { "1D" }),
            (Dim::D1Array, if is_gfx9 { "2D_ARRAY" } else { "1D_ARRAY" }),
            (Dim::D2, "2D"),
            (Dim::D2Array, "2D_ARRAY"),
            (Dim::D3, "3D"),
            (Dim::Cube, "CUBE"),
            (Dim::D2Msaa, "2D_MSAA"),
            (Dim::D2ArrayMsaa, "2D_MSAA_ARRAY"),
        ];
        for (dim, name) in dimensions {
            let mut image = Image::new(dim, Format::Bgra8Unorm, [1; 3]);
            image.samples = if name.contains("MSAA") { 2 } else { 1 };
            let fields = image.layout(&self.target)?.descriptor(0, &View::default())?.fields(&self.target);
            for (field, ending) in
                [("TYPE", name), ("DST_SEL_X", "Z"), ("DST_SEL_W", "W"), ("BC_SWIZZLE", "ZYXW")]
            {
                self.value(&fields, mesa, field, &format!("_{ending}"));
            }
        }
        Ok(())
    }

    fn samplers(&mut self, mesa: &[database::Field]) -> Result<()> {
        type Case = (fn(&mut Sampler), &'static str, &'static str);
        let cases: [Case; 23] = [
            (|it| it.address[0] = AddressMode::Repeat, "CLAMP_X", "TEX_WRAP"),
            (|it| it.address[1] = AddressMode::MirrorRepeat, "CLAMP_Y", "TEX_MIRROR"),
            (|it| it.address[2] = AddressMode::ClampToEdge, "CLAMP_Z", "CLAMP_LAST_TEXEL"),
            (|it| it.address[0] = AddressMode::MirrorClampToEdge, "CLAMP_X", "ONCE_LAST_TEXEL"),
            (|it| it.address[0] = AddressMode::ClampToBorder, "CLAMP_X", "CLAMP_BORDER"),
            (|it| it.mag = Filter::Linear, "XY_MAG_FILTER", "FILTER_BILINEAR"),
            (|it| it.min = Filter::Nearest, "XY_MIN_FILTER", "FILTER_POINT"),
            (|it| it.max_anisotropy = 2, "XY_MIN_FILTER", "ANISO_POINT"),
            (|it| it.mip = None, "MIP_FILTER", "NONE"),
            (|it| it.mip = Some(Filter::Nearest), "MIP_FILTER", "POINT"),
            (|it| it.mip = Some(Filter::Linear), "MIP_FILTER", "LINEAR"),
            (|it| it.compare = Some(Compare::Never), "DEPTH_COMPARE_FUNC", "NEVER"),
            (|it| it.compare = Some(Compare::Less), "DEPTH_COMPARE_FUNC", "LESS"),
            (|it| it.compare = Some(Compare::Equal), "DEPTH_COMPARE_FUNC", "_EQUAL"),
            (|it| it.compare = Some(Compare::LessEqual), "DEPTH_COMPARE_FUNC", "LESSEQUAL"),
            (|it| it.compare = Some(Compare::Greater), "DEPTH_COMPARE_FUNC", "GREATER"),
            (|it| it.compare = Some(Compare::NotEqual), "DEPTH_COMPARE_FUNC", "NOTEQUAL"),
            (|it| it.compare = Some(Compare::GreaterEqual), "DEPTH_COMPARE_FUNC", "GREATEREQUAL"),
            (|it| it.compare = Some(Compare::Always), "DEPTH_COMPARE_FUNC", "ALWAYS"),
            (|it| it.border = Border::OpaqueBlack, "BORDER_COLOR_TYPE", "OPAQUE_BLACK"),
            (|it| it.border = Border::OpaqueWhite, "BORDER_COLOR_TYPE", "OPAQUE_WHITE"),
            (|it| it.reduction = Reduction::Min, "FILTER_MODE", "MIN"),
            (|it| it.reduction = Reduction::Max, "FILTER_MODE", "MAX"),
        ];
        for (change, field, ending) in cases {
            let mut sampler = Sampler::default();
            change(&mut sampler);
            if field != "FILTER_MODE" || self.target.chip() != "gfx600" {
                self.value(&sampler.descriptor(&self.target)?.fields(&self.target), mesa, field, ending);
            }
        }
        Ok(())
    }

    /// Each register of the launch data has Mesa's address, and no bit outside Mesa's fields.
    fn launches(&mut self, database: &Database) -> Result<()> {
        for stage in [Stage::Compute([8, 4, 2]), Stage::Pixel, Stage::Vertex] {
            let mut b = Builder::new("main", stage, &self.target);
            let one = b.f32(1.0);
            let outputs = match stage {
                Stage::Pixel => vec![Output::Color(7, [one; 4]), Output::Depth(one)],
                Stage::Vertex => vec![Output::Position([one; 4]), Output::Parameter(31, [one; 4])],
                _ => Vec::new(),
            };
            let binary = Compiler::default().compile(&b.finish(&outputs)?)?;
            for ours in &binary.functions()[0].launch.registers {
                let agrees = database.register(ours.name).is_some_and(|theirs| {
                    let known =
                        theirs.fields.iter().fold(0, |known, it| known | ((1u64 << it.bits) - 1) << it.first);
                    theirs.address == u64::from(ours.address) && u64::from(ours.value) & !known == 0
                });
                self.expect(agrees, format!("{ours:x?} is not Mesa's"));
            }
        }
        Ok(())
    }
}
