//! `conformance/tables`: LLVM's image tables against those that our rules derive, row for row.

use std::collections::BTreeSet;

use amdgcn_image::Intrinsic;
use amdgcn_isa::image::{BaseOp, Dim, Level, Variant};
use anyhow::{Result, anyhow};

use super::suite::{Suite, Tally};

/// LLVM's one wrong row, and the right one.
const MISTAKE: [&str; 2] = [
    "offset\tIMAGE_SAMPLE_CD_O_nortn\tIMAGE_SAMPLE_CD",
    "offset\tIMAGE_SAMPLE_CD_O_nortn\tIMAGE_SAMPLE_CD_nortn",
];

macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*].join("\t") };
}

pub fn check(suite: &Suite) -> Result<Tally> {
    let tables: [(_, BTreeSet<_>); 6] = [
        ("image_dim_intrinsics", dimensioned().map(intrinsic_row).collect()),
        ("dmask_intrinsics", dimensioned().filter(|it| it.has_lane_dmask()).map(intrinsic_name).collect()),
        ("base_opcodes", Variant::all().map(base_row).collect()),
        ("dims", Dim::ALL.into_iter().map(dim_row).collect()),
        ("mappings", BaseOp::all().flat_map(mapping_rows).collect()),
        ("mimg_info", Variant::all().map(variant_row).collect()),
    ];
    let mut tally = Tally::default();
    for (name, ours) in tables {
        let text = std::fs::read_to_string(suite.shared.join(format!("conformance/tables/{name}.tsv")))?;
        let rows = text.lines().skip(1).map(|row| if row == MISTAKE[0] { MISTAKE[1] } else { row });
        let theirs: BTreeSet<_> = rows.map(str::to_owned).collect();
        tally.passed += ours.intersection(&theirs).count();
        tally.failed.extend(theirs.difference(&ours).map(|row| (name.to_owned(), anyhow!("we lack {row}"))));
        tally
            .failed
            .extend(ours.difference(&theirs).map(|row| (name.to_owned(), anyhow!("LLVM lacks {row}"))));
    }
    Ok(tally)
}

fn dimensioned() -> impl Iterator<Item = Intrinsic> {
    Intrinsic::all().filter(|intrinsic| !intrinsic.base().is_bvh())
}

fn intrinsic_name(intrinsic: Intrinsic) -> String {
    intrinsic.to_string().trim_start_matches("llvm.").replace('.', "_")
}

fn base_name(base: BaseOp) -> String {
    let encoding = amdgcn_isa::image::Encoding::Gfx6;
    Variant { base, ray_a16: false, encoding, data_dwords: 0, address_dwords: 0 }.base_name()
}

fn dim_name(dim: Dim) -> String {
    dim.name().replace('d', "D").replace("cube", "Cube").replace("array", "Array").replace("msaa", "Msaa")
}

fn intrinsic_row(intrinsic: Intrinsic) -> String {
    let (base, dim, at) = (intrinsic.base(), intrinsic.dim(), intrinsic.positions());
    let form = base.sampling().unwrap_or_default();
    let [offset, bias, compare] = [form.offset, form.level == Level::Bias, form.compare].map(usize::from);
    let gradients = if base.takes_derivatives() { usize::from(dim.derivatives()) } else { 0 };
    let (start, end) = (at.address.start, at.address.end);
    let gradient_start = start + offset + bias + compare;
    // LLVM gives every column a position, also where the intrinsic has no such argument.
    let (sampler, unorm) = (at.sampler.unwrap_or(at.resource + 1), at.unorm.unwrap_or(at.resource + 2));
    let data_types = usize::from(!form.no_return);
    [
        row![intrinsic_name(intrinsic), base_name(base), dim_name(dim), offset, bias, compare, gradients],
        row![
            at.dmask.iter().len(),
            at.data.len(),
            at.address.len(),
            at.count,
            at.dmask.unwrap_or(at.data.end)
        ],
        row![start, start, start + offset, start + offset + bias, gradient_start, gradient_start + gradients],
        row![end - 1, end - 1, end, at.resource, sampler, unorm],
        row![at.texfailctrl.unwrap_or_default(), at.cachepolicy.unwrap_or_default()],
        row![data_types, data_types + bias, data_types + bias + gradients.min(1)],
    ]
    .join("\t")
}

fn base_row(variant: Variant) -> String {
    let base = variant.base;
    let bits =
        |flags: &[bool]| flags.iter().map(|&flag| u8::from(flag).to_string()).collect::<Vec<_>>().join("\t");
    let compares = matches!(base, BaseOp::Atomic(op) if op.compares());
    let is_msaa = matches!(base, BaseOp::MsaaLoad | BaseOp::MsaaLoadX);
    row![
        variant.base_name(),
        bits(&[base.is_store(), base.is_atomic(), compares, base.has_sampler(), base.is_gather()]),
        base.leading_operands(),
        bits(&[base.takes_derivatives(), base.is_g16(), base.has_coordinates(), base.has_level_operand()]),
        bits(&[
            base.has_d16(),
            is_msaa,
            base.is_bvh(),
            variant.ray_a16,
            base.is_no_return(),
            base.may_run_as_load()
        ]),
    ]
}

fn dim_row(dim: Dim) -> String {
    let [is_msaa, is_layered] = [dim.is_msaa(), dim.is_layered()].map(u8::from);
    row![
        dim_name(dim),
        dim.coordinates(),
        dim.derivatives(),
        is_msaa,
        is_layered,
        dim as u8,
        dim.asm_suffix()
    ]
}

fn mapping_rows(base: BaseOp) -> impl Iterator<Item = String> {
    let mappings = [
        ("lz", base.without_lod()),
        ("mip", base.without_mip()),
        ("bias", base.without_bias()),
        ("offset", base.without_offset()),
        ("g16", base.with_g16()),
    ];
    mappings.into_iter().filter_map(move |(name, to)| Some(row![name, base_name(base), base_name(to?)]))
}

fn variant_row(variant: Variant) -> String {
    let encoding = format!("{:?}", variant.encoding).replace("Nsa", "NSA");
    row![
        variant,
        variant.base_name(),
        encoding,
        variant.data_dwords,
        variant.address_dwords,
        variant.address_operands()
    ]
}
