//! Base opcodes: what an image instruction does, whatever its dimension, sizes and encoding.
//!
//! A base opcode is a structure, not a number, so its properties and its relatives (the form without
//! the bias, the form with 16-bit derivatives) are one line of code each instead of a table.

use std::fmt;

use super::Dim;

/// What an image instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BaseOp {
    /// Reads a texel.
    Load {
        /// A mip level follows the coordinates.
        mip: bool,
        /// How the texel is converted.
        packing: Packing,
    },
    /// Writes a texel.
    Store {
        /// A mip level follows the coordinates.
        mip: bool,
        /// How the texel is converted; never [`Packing::SignedRaw`].
        packing: Packing,
    },
    /// Reads one channel of four samples of a texel (GFX11 and later).
    MsaaLoad,
    /// Reads up to four samples of a single-channel texel (GFX10).
    MsaaLoadX,
    /// Reads the size of a mip level from the descriptor.
    ResInfo,
    /// Computes the level of detail that a sample would use.
    GetLod,
    /// Updates a texel atomically.
    Atomic(AtomicOp),
    /// Filters texels through a sampler.
    Sample(Sampling),
    /// Reads one channel of the four texels that a bilinear sample would blend.
    Gather4(Sampling),
    /// Reads one channel of four texels in a row. It has no intrinsic.
    Gather4H,
    /// Intersects a ray with a node of a bounding volume hierarchy.
    Bvh(RayQuery),
}

/// How a load or store treats the texel's format. Only `Formatted` has intrinsics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Converted by the descriptor's format.
    Formatted,
    /// The bits as they are in memory (`pck`).
    Raw,
    /// The same, sign-extended (`pck_sgn`).
    SignedRaw,
}

/// The options of a sample or a gather, in the order of the suffixes that spell them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// `_c`: compares each texel with a reference depth.
    pub compare: bool,
    /// Where the level of detail comes from.
    pub level: Level,
    /// `_cl`: takes a lowest level of detail.
    pub clamp: bool,
    /// `_o`: takes a texel offset.
    pub offset: bool,
    /// `_g16`: derivatives are 16 bits wide (GFX10 and later).
    pub g16: bool,
    /// `nortn`: returns nothing, and records the access in memory instead.
    pub no_return: bool,
}

/// Where a sample takes its level of detail from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Level {
    /// From the differences between the coordinates of the quad's lanes.
    #[default]
    Implicit,
    /// `_b`: the same, plus an operand.
    Bias,
    /// `_l`: an operand.
    Explicit,
    /// `_lz`: zero.
    Zero,
    /// `_d`: from derivatives given for each lane.
    Derivatives,
    /// `_cd`: from derivatives given for each quad.
    CoarseDerivatives,
}

/// The update that an atomic makes. `FMin` and `FMax` are the float atomics of GFX6, GFX7 and GFX10;
/// GFX12's are `MinFlt` and `MaxFlt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant is its mnemonic")]
pub enum AtomicOp {
    Swap,
    CmpSwap,
    Add,
    Sub,
    RSub,
    SMin,
    UMin,
    SMax,
    UMax,
    And,
    Or,
    Xor,
    Inc,
    Dec,
    FCmpSwap,
    FMin,
    FMax,
    AddFlt,
    MinFlt,
    MaxFlt,
    PkAddF16,
    PkAddBf16,
}

/// The form of a ray query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayQuery {
    /// One node, named by 32 bits.
    Node32,
    /// One node, named by 64 bits.
    Node64,
    /// Two nodes at once (GFX12).
    Dual,
    /// A node with eight children (GFX12).
    Bvh8,
}

impl Level {
    const ALL: [Self; 6] =
        [Self::Implicit, Self::Bias, Self::Explicit, Self::Zero, Self::Derivatives, Self::CoarseDerivatives];

    /// Whether the derivatives are operands.
    pub const fn takes_derivatives(self) -> bool {
        matches!(self, Self::Derivatives | Self::CoarseDerivatives)
    }

    const fn suffix(self) -> &'static str {
        ["", "_b", "_l", "_lz", "_d", "_cd"][self as usize]
    }
}

impl Sampling {
    /// Every combination, also those that no instruction has.
    fn combinations() -> impl Iterator<Item = Self> + Clone {
        let with_level = |level| {
            (0..32).map(move |bits: u8| {
                let [compare, clamp, offset, g16, no_return] = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
                Self { compare, level, clamp, offset, g16, no_return }
            })
        };
        Level::ALL.into_iter().flat_map(with_level)
    }

    /// A given level needs no clamp, and only derivatives can be narrow.
    const fn is_consistent(self) -> bool {
        let level_is_given = matches!(self.level, Level::Explicit | Level::Zero);
        !(self.clamp && level_is_given) && (!self.g16 || self.level.takes_derivatives())
    }

    fn write_suffixes(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffixes = [
            (self.compare, "_c"),
            (true, self.level.suffix()),
            (self.clamp, "_cl"),
            (self.offset, "_o"),
            (self.g16, "_g16"),
        ];
        suffixes.iter().filter(|(present, _)| *present).try_for_each(|(_, suffix)| f.write_str(suffix))
    }
}

impl AtomicOp {
    const ROWS: [(Self, &'static str); 22] = [
        (Self::Swap, "swap"),
        (Self::CmpSwap, "cmpswap"),
        (Self::Add, "add"),
        (Self::Sub, "sub"),
        (Self::RSub, "rsub"),
        (Self::SMin, "smin"),
        (Self::UMin, "umin"),
        (Self::SMax, "smax"),
        (Self::UMax, "umax"),
        (Self::And, "and"),
        (Self::Or, "or"),
        (Self::Xor, "xor"),
        (Self::Inc, "inc"),
        (Self::Dec, "dec"),
        (Self::FCmpSwap, "fcmpswap"),
        (Self::FMin, "fmin"),
        (Self::FMax, "fmax"),
        (Self::AddFlt, "add_flt"),
        (Self::MinFlt, "min_flt"),
        (Self::MaxFlt, "max_flt"),
        (Self::PkAddF16, "pk_add_f16"),
        (Self::PkAddBf16, "pk_add_bf16"),
    ];

    /// The spelling after `atomic_`.
    pub const fn name(self) -> &'static str {
        Self::ROWS[self as usize].1
    }

    /// Whether a value to compare with follows the new value.
    pub const fn compares(self) -> bool {
        matches!(self, Self::CmpSwap | Self::FCmpSwap)
    }
}

impl RayQuery {
    /// Whether origin and direction are transformed in place, and so are results too.
    pub const fn updates_ray(self) -> bool {
        matches!(self, Self::Dual | Self::Bvh8)
    }

    /// The dwords of the intersection result.
    pub const fn result_dwords(self) -> u8 {
        if self.updates_ray() { 10 } else { 4 }
    }
}

impl BaseOp {
    /// `image_load`.
    pub const LOAD: Self = Self::Load { mip: false, packing: Packing::Formatted };
    /// `image_load_mip`.
    pub const LOAD_MIP: Self = Self::Load { mip: true, packing: Packing::Formatted };
    /// `image_store`.
    pub const STORE: Self = Self::Store { mip: false, packing: Packing::Formatted };
    /// `image_store_mip`.
    pub const STORE_MIP: Self = Self::Store { mip: true, packing: Packing::Formatted };

    /// Every base opcode that some chip has.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let packings = [Packing::Formatted, Packing::Raw, Packing::SignedRaw];
        let texel_ops = packings.into_iter().flat_map(|packing| {
            [false, true]
                .into_iter()
                .flat_map(move |mip| [Self::Load { mip, packing }, Self::Store { mip, packing }])
        });
        texel_ops
            .chain([Self::MsaaLoad, Self::MsaaLoadX, Self::ResInfo, Self::GetLod, Self::Gather4H])
            .chain(AtomicOp::ROWS.map(|(op, _)| Self::Atomic(op)))
            .chain(Sampling::combinations().map(Self::Sample))
            .chain(Sampling::combinations().map(Self::Gather4))
            .chain([RayQuery::Node32, RayQuery::Node64, RayQuery::Dual, RayQuery::Bvh8].map(Self::Bvh))
            .filter(|base| base.exists())
    }

    /// Whether the fields make up an instruction of any chip.
    pub const fn exists(self) -> bool {
        match self {
            Self::Store { packing, .. } => !matches!(packing, Packing::SignedRaw),
            Self::Sample(form) => form.is_consistent(),
            Self::Gather4(form) => form.is_consistent() && !form.level.takes_derivatives() && !form.no_return,
            _ => true,
        }
    }

    /// The options of a sample or gather.
    pub const fn sampling(self) -> Option<Sampling> {
        match self {
            Self::Sample(form) | Self::Gather4(form) => Some(form),
            _ => None,
        }
    }

    /// Whether it takes a sampler descriptor, and so float coordinates.
    pub const fn has_sampler(self) -> bool {
        matches!(self, Self::Sample(_) | Self::Gather4(_) | Self::Gather4H | Self::GetLod)
    }

    /// Whether it runs in the sampler: VSAMPLE on GFX12, and the sampler kind for waits and clauses.
    pub const fn uses_sampler_unit(self) -> bool {
        self.has_sampler() || matches!(self, Self::MsaaLoad)
    }

    /// Whether the dmask picks one channel, of which four values return.
    pub const fn is_gather(self) -> bool {
        matches!(self, Self::Gather4(_) | Self::Gather4H | Self::MsaaLoad)
    }

    /// Whether it is a store.
    pub const fn is_store(self) -> bool {
        matches!(self, Self::Store { .. })
    }

    /// Whether it is an atomic.
    pub const fn is_atomic(self) -> bool {
        matches!(self, Self::Atomic(_))
    }

    /// Whether it is a ray query.
    pub const fn is_bvh(self) -> bool {
        matches!(self, Self::Bvh(_))
    }

    /// Whether it never has a result: a store or a `nortn` sample.
    pub const fn is_no_return(self) -> bool {
        matches!(self, Self::Store { .. } | Self::Sample(Sampling { no_return: true, .. }))
    }

    /// Whether it writes memory, so that it is never dead and must not run in helper lanes.
    pub const fn writes_memory(self) -> bool {
        self.is_no_return() || self.is_atomic()
    }

    /// Whether its result depends on memory, and not only on the descriptors.
    pub const fn reads_memory(self) -> bool {
        !matches!(self, Self::Store { .. } | Self::ResInfo | Self::GetLod)
    }

    /// Whether it takes derivatives from the other lanes of the quad.
    pub const fn has_implicit_derivatives(self) -> bool {
        match self.sampling() {
            Some(form) => matches!(form.level, Level::Implicit | Level::Bias),
            None => matches!(self, Self::GetLod | Self::Gather4H),
        }
    }

    /// Whether derivatives are among its operands.
    pub const fn takes_derivatives(self) -> bool {
        matches!(self.sampling(), Some(form) if form.level.takes_derivatives())
    }

    /// Whether it is a `_g16` opcode.
    pub const fn is_g16(self) -> bool {
        matches!(self, Self::Sample(Sampling { g16: true, .. }))
    }

    /// How many of offset, bias and reference depth start the address.
    pub const fn leading_operands(self) -> u8 {
        match self.sampling() {
            Some(form) => form.offset as u8 + matches!(form.level, Level::Bias) as u8 + form.compare as u8,
            None => 0,
        }
    }

    /// Whether the address has coordinates.
    pub const fn has_coordinates(self) -> bool {
        !matches!(self, Self::ResInfo)
    }

    /// Whether a level of detail, a clamp or a mip level ends the address.
    pub const fn has_level_operand(self) -> bool {
        match self {
            Self::Load { mip, .. } | Self::Store { mip, .. } => mip,
            Self::Sample(form) | Self::Gather4(form) => form.clamp || matches!(form.level, Level::Explicit),
            _ => matches!(self, Self::ResInfo),
        }
    }

    /// Whether it can move 16-bit data.
    pub const fn has_d16(self) -> bool {
        match self {
            Self::Load { packing, .. } | Self::Store { packing, .. } => matches!(packing, Packing::Formatted),
            Self::ResInfo | Self::GetLod | Self::Atomic(_) | Self::Bvh(_) => false,
            _ => true,
        }
    }

    /// Whether gfx1150 to gfx1152 may run it as a load, out of order with other samples.
    pub const fn may_run_as_load(self) -> bool {
        matches!(
            self,
            Self::Sample(Sampling {
                level: Level::Implicit | Level::Explicit | Level::Zero,
                compare: false,
                clamp: false,
                offset: false,
                no_return: false,
                ..
            })
        )
    }

    /// Whether the operation is defined for images of this shape.
    pub const fn accepts(self, dim: Dim) -> bool {
        match self {
            Self::Load { mip, .. } | Self::Store { mip, .. } => !(mip && dim.is_msaa()),
            Self::MsaaLoad | Self::MsaaLoadX => dim.is_msaa(),
            Self::ResInfo | Self::Atomic(_) => true,
            Self::Sample(_) | Self::GetLod => !dim.is_msaa(),
            Self::Gather4(_) | Self::Gather4H => dim.axes() == 2 && !dim.is_msaa(),
            Self::Bvh(_) => matches!(dim, Dim::D1),
        }
    }

    /// The LZ mapping: the form whose level of detail is zero instead of an operand.
    pub fn without_lod(self) -> Option<Self> {
        self.map_sampling(|form| {
            (form.level == Level::Explicit).then_some(Sampling { level: Level::Zero, ..form })
        })
    }

    /// The bias mapping: the form without a bias.
    pub fn without_bias(self) -> Option<Self> {
        self.map_sampling(|form| {
            (form.level == Level::Bias).then_some(Sampling { level: Level::Implicit, ..form })
        })
    }

    /// The offset mapping: the form without a texel offset.
    pub fn without_offset(self) -> Option<Self> {
        self.map_sampling(|form| form.offset.then_some(Sampling { offset: false, ..form }))
    }

    /// The G16 mapping: the form with 16-bit derivatives.
    pub fn with_g16(self) -> Option<Self> {
        let applies = self.takes_derivatives() && !self.is_g16();
        self.map_sampling(|form| applies.then_some(Sampling { g16: true, ..form }))
    }

    /// The MIP mapping: the form that addresses level zero.
    pub const fn without_mip(self) -> Option<Self> {
        match self {
            Self::LOAD_MIP => Some(Self::LOAD),
            Self::STORE_MIP => Some(Self::STORE),
            _ => None,
        }
    }

    fn map_sampling(self, change: impl FnOnce(Sampling) -> Option<Sampling>) -> Option<Self> {
        match self {
            Self::Sample(form) => change(form).map(Self::Sample),
            Self::Gather4(form) => change(form).map(Self::Gather4),
            _ => None,
        }
    }
}

/// The mnemonic before GFX12, such as `image_sample_c_lz`. A `nortn` sample has that of its
/// returning form.
impl fmt::Display for BaseOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texel_suffixes = |f: &mut fmt::Formatter<'_>, mip, packing| {
            f.write_str(if mip { "_mip" } else { "" })?;
            f.write_str(["", "_pck", "_pck_sgn"][packing as usize])
        };
        f.write_str(match self {
            Self::Load { .. } => "image_load",
            Self::Store { .. } => "image_store",
            Self::MsaaLoad => "image_msaa_load",
            Self::MsaaLoadX => "image_msaa_load_x",
            Self::ResInfo => "image_get_resinfo",
            Self::GetLod => "image_get_lod",
            Self::Atomic(_) => "image_atomic_",
            Self::Sample(_) => "image_sample",
            Self::Gather4(_) => "image_gather4",
            Self::Gather4H => "image_gather4h",
            Self::Bvh(RayQuery::Node32) => "image_bvh_intersect_ray",
            Self::Bvh(RayQuery::Node64) => "image_bvh64_intersect_ray",
            Self::Bvh(RayQuery::Dual) => "image_bvh_dual_intersect_ray",
            Self::Bvh(RayQuery::Bvh8) => "image_bvh8_intersect_ray",
        })?;
        match *self {
            Self::Load { mip, packing } | Self::Store { mip, packing } => texel_suffixes(f, mip, packing),
            Self::Atomic(op) => f.write_str(op.name()),
            Self::Sample(form) | Self::Gather4(form) => form.write_suffixes(f),
            _ => Ok(()),
        }
    }
}
