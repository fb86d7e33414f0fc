//! The statements of the programs: a row for each instruction and intrinsic that the manual lists.
//!
//! A row guards its operands, so that LLVM defines every bit of its result but a NaN's.
//!
//! | in a row | stands for |
//! |---|---|
//! | `{T}`, `{U}` | its two types, which have as many lanes |
//! | `{E}`, `{B}`, `{N}` | a lane of `T`; `i1` and `i32` with the lanes of `T` |
//! | `{W}`, `{L}`, `{MIN}` | the bits of `E`, the lanes of `T`, and the sign bit of `U` as a constant |
//! | `$a`, `$b`, `$c` | operands of type `T` |
//! | `$u`, `$e`, `$m`, `$n`, `$p`, `$i`, `$j` | operands of type `U`, `E`, `B`, `N`, `i1`, `i32` and `i32` |
//! | `{ALL}`, `{SHUFFLE}` | an integer as wide as `T`, and a random mask for `shufflevector` |
//! | `#(1)`, `{N:1}` | that constant in each lane of `T`, and of `N` |
//! | `[[x\|y]]` | one of them |
//! | `%r`, `%.x`, `^x:` | the result, another value or block, and that block's label |
//! | `{P} %slot` | 64 bytes of memory that no other lane uses |

use Class::*;
use Second::{Narrower, Of, Wider};

/// Which scalars a type is drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Any,
    /// Integers, `i1` among them.
    Bits,
    /// Integers of at least three bits.
    Int,
    /// Integers of an even number of bytes.
    EvenBytes,
    Float,
    /// `half` and `float`: AMDGPU has no library functions on `double`.
    Short,
    /// Types without padding in memory.
    Stored,
    /// The integers that have atomics.
    Atomic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    Any,
    One,
    Several,
}

/// How the second type relates to the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Second {
    Same,
    Of(Class),
    Wider(Class),
    Narrower(Class),
}

/// The type of a row's result.
#[derive(Clone, Copy)]
pub enum Gives {
    T,
    U,
    E,
    B,
    N,
    /// The bits of `T` as an integer.
    AllBits,
    I64,
}

/// How far the two results may lie apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Exact,
    /// This many steps of a `float`, or two of a `half`.
    Ulps(u32),
    /// By a few steps of the number one.
    Absolute,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub class: Class,
    pub lanes: Lanes,
    pub second: Second,
    pub gives: Gives,
    pub tolerance: Tolerance,
    pub text: &'static str,
}

const fn row(class: Class, text: &'static str) -> Row {
    Row { class, lanes: Lanes::Any, second: Second::Same, gives: Gives::T, tolerance: Tolerance::Exact, text }
}

const fn cast(class: Class, second: Second, text: &'static str) -> Row {
    Row { second, gives: Gives::U, ..row(class, text) }
}

const fn scalar(class: Class, text: &'static str) -> Row {
    Row { lanes: Lanes::One, ..row(class, text) }
}

const fn vector(class: Class, text: &'static str) -> Row {
    Row { lanes: Lanes::Several, ..row(class, text) }
}

const fn near(tolerance: Tolerance, text: &'static str) -> Row {
    Row { tolerance, ..row(Class::Short, text) }
}

impl Row {
    const fn gives(self, gives: Gives) -> Self {
        Self { gives, ..self }
    }
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Integers.
    row(Bits, "%r = [[add|sub|mul]] {T} $a, $b"),
    row(Bits, "%r = [[and|or|xor]] {T} $a, $b"),
    row(Int, "%.s = urem {T} $b, #({W}); %r = [[shl|lshr|ashr]] {T} $a, %.s"),
    row(Int, "%.l = icmp ult {T} $b, #({W}); %.s = select {B} %.l, {T} $b, {T} #(1); %r = [[shl|lshr|ashr]] {T} $a, %.s"),
    row(Int, "%.z = icmp eq {T} $b, #(0); %.d = select {B} %.z, {T} #(1), {T} $b; %r = [[udiv|urem]] {T} $a, %.d"),
    row(Int, "%.z = icmp eq {T} $b, #(0); %.m = icmp eq {T} $a, {MIN}; %.n = icmp eq {T} $b, #(-1);
              %.o = and {B} %.m, %.n; %.u = or {B} %.z, %.o; %.d = select {B} %.u, {T} #(1), {T} $b;
              %r = [[sdiv|srem]] {T} $a, %.d"),
    row(Bits, "%r = icmp [[eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle]] {T} $a, $b").gives(Gives::B),
    row(Bits, "%r = call {T} @llvm.[[smin|smax|umin|umax]]({T} $a, {T} $b)"),
    row(Bits, "%r = call {T} @llvm.[[s|u]][[add|sub]].sat({T} $a, {T} $b)"),
    row(Bits, "%r = call {T} @llvm.[[abs|ctlz|cttz]]({T} $a, i1 false)"),
    row(Bits, "%r = call {T} @llvm.[[bitreverse|ctpop]]({T} $a)"),
    row(EvenBytes, "%r = call {T} @llvm.bswap({T} $a)"),
    row(Int, "%r = call {T} @llvm.[[fshl|fshr]]({T} $a, {T} [[$a|$b]], {T} $c)"),
    cast(Bits, Of(Int), "%r = call {U} @llvm.[[scmp|ucmp]]({T} $a, {T} $b)"),
    row(Int, "%.o = call { {T}, {B} } @llvm.[[s|u]][[add|sub|mul]].with.overflow({T} $a, {T} $b);
              %.v = extractvalue { {T}, {B} } %.o, 0; %.f = extractvalue { {T}, {B} } %.o, 1;
              %.x = sext {B} %.f to {T}; %r = xor {T} %.v, %.x"),
    scalar(Int, "%r = call {T} @llvm.expect({T} $a, {T} #(1))"),

    // Floats. The sign of the zero from `minnum`, and what it makes of a signalling NaN, are left open.
    row(Float, "%r = [[fadd|fsub|fmul]] {T} $a, $b"),
    row(Float, "%r = [[fdiv|frem]] {T} $a, $b"),
    row(Float, "%r = fneg {T} $a"),
    row(Float, "%r = fcmp [[oeq|ogt|oge|olt|ole|one|ord|uno|ueq|ugt|uge|ult|ule|une|true|false]] {T} $a, $b").gives(Gives::B),
    row(Float, "%r = call {T} @llvm.[[fabs|sqrt]]({T} $a)"),
    row(Float, "%r = call {T} @llvm.[[floor|ceil|trunc|rint|nearbyint|round|roundeven]]({T} $a)"),
    row(Float, "%r = call {T} @llvm.[[copysign|minimum|maximum|minimumnum|maximumnum]]({T} $a, {T} $b)"),
    row(Float, "%.p = fcmp ord {T} $a, $a; %.a = select {B} %.p, {T} $a, {T} #(0x7FF8000000000000);
                %.q = fcmp ord {T} $b, $b; %.b = select {B} %.q, {T} $b, {T} #(0x7FF8000000000000);
                %.m = call {T} @llvm.[[minnum|maxnum]]({T} %.a, {T} %.b); %r = fadd {T} %.m, #(0.0)"),
    row(Float, "%r = call {T} @llvm.fma({T} $a, {T} $b, {T} $c)"),
    row(Float, "%.n = srem {N} $n, {N:32}; %.a = sitofp {N} %.n to {T}; %r = call {T} @llvm.fmuladd({T} %.a, {T} #(-3.0), {T} $c)"),
    // The host's back end crashes on vectors of these three.
    scalar(Float, "%r = call {T} @llvm.canonicalize({T} $a)"),
    scalar(Float, "%.n = [[srem {N} $n, {N:300}|ashr {N} $n, {N:20}|or {N} $n, {N:0}]]; %r = call {T} @llvm.ldexp({T} $a, {N} %.n)"),
    scalar(Float, "%.f = call { {T}, {N} } @llvm.frexp({T} $a); %r = extractvalue { {T}, {N} } %.f, 0"),
    scalar(Float, "%.f = call { {T}, {N} } @llvm.frexp({T} $a); %.e = extractvalue { {T}, {N} } %.f, 1;
                   %.o = call {B} @llvm.is.fpclass({T} $a, i32 504); %r = select {B} %.o, {N} %.e, {N} {N:0}").gives(Gives::N),
    row(Float, "%r = call {B} @llvm.is.fpclass({T} $a, i32 [[3|4|8|16|32|64|128|256|512|516|144|96|60|507|264]])").gives(Gives::B),
    near(Tolerance::Ulps(4), "%r = call {T} @llvm.[[exp|exp2|exp10|log|log2|log10]]({T} $a)"),
    // The error of the logarithm grows with the product, which is below 128 where the result is finite.
    // A signalling NaN may count as a quiet one, and does not in glibc.
    near(Tolerance::Ulps(512), "%.p = fcmp ord {T} $a, $a; %.a = select {B} %.p, {T} $a, {T} #(0x7FF8000000000000);
                                %.q = fcmp ord {T} $b, $b; %.b = select {B} %.q, {T} $b, {T} #(0x7FF8000000000000);
                                %r = call {T} @llvm.pow({T} %.a, {T} %.b)"),
    scalar(Float, "%r = call {T} @llvm.powi({T} $a, i32 [[0|1|2|-1]])"),
    scalar(Float, "%.a = frem {T} $a, #(1000.0); %.o = fcmp ord {T} %.a, %.a; %.f = select {B} %.o, {T} %.a, {T} #(-2.5);
                   %r = call {N} @llvm.[[lround|lrint]]({T} %.f)").gives(Gives::N),
    near(Tolerance::Absolute, "%.a = frem {T} $a, #(7.0); %r = call {T} @llvm.[[sin|cos]]({T} %.a)"),

    // Casts.
    cast(Bits, Wider(Int), "%r = [[zext|sext]] {T} $a to {U}"),
    cast(Int, Narrower(Bits), "%r = trunc {T} $a to {U}"),
    cast(Float, Wider(Float), "%r = fpext {T} $a to {U}"),
    cast(Float, Narrower(Float), "%r = fptrunc {T} $a to {U}"),
    cast(Bits, Of(Float), "%r = [[sitofp|uitofp]] {T} $a to {U}"),
    cast(Float, Of(Int), "%r = call {U} @llvm.[[fptosi|fptoui]].sat({T} $a)"),
    cast(Float, Of(Int), "%.l = uitofp {U} {MIN} to {T}; %.m = call {T} @llvm.fabs({T} $a); %.o = fcmp olt {T} %.m, %.l;
                          %.a = select {B} %.o, {T} $a, {T} #(-1.5); %r = fptosi {T} %.a to {U}"),
    cast(Float, Of(Int), "%.h = uitofp {U} {MIN} to {T}; %.l = fadd {T} %.h, %.h; %.m = call {T} @llvm.fabs({T} $a);
                          %.o = fcmp olt {T} %.m, %.l; %.a = select {B} %.o, {T} %.m, {T} #(-0.5); %r = fptoui {T} %.a to {U}"),
    row(Any, "%r = bitcast {T} $a to {ALL}").gives(Gives::AllBits),
    row(Any, "%.b = bitcast {T} $a to {ALL}; %.r = call {ALL} @llvm.bitreverse({ALL} %.b); %r = bitcast {ALL} %.r to {T}"),

    // Choices, elements and members.
    row(Any, "%r = select [[i1 $p|{B} $m]], {T} $a, {T} $b"),
    row(Any, "%r = freeze {T} $a"),
    vector(Any, "%.i = urem i32 $i, {L}; %r = extractelement {T} $a, i32 [[%.i|0|1]]").gives(Gives::E),
    vector(Any, "%.i = urem i32 $i, {L}; %r = insertelement {T} $a, {E} $e, i32 [[%.i|0|1]]"),
    vector(Any, "%r = shufflevector {T} $a, {T} $b, {N} {SHUFFLE}"),
    row(Any, "%.s = insertvalue { i8, [2 x {T}] } zeroinitializer, {T} $a, 1, [[0|1]];
              %.t = insertvalue { i8, [2 x {T}] } %.s, {T} $b, 1, [[0|1]]; %r = extractvalue { i8, [2 x {T}] } %.t, 1, [[0|1]]"),
    vector(Bits, "%r = call {E} @llvm.vector.reduce.[[add|mul|and|or|xor|smin|smax|umin|umax]]({T} $a)").gives(Gives::E),
    vector(Float, "%r = call {E} @llvm.vector.reduce.[[fadd|fmul]]({E} $e, {T} $a)").gives(Gives::E),
    vector(Float, "%.p = fcmp ord {T} $a, $a; %.a = select {B} %.p, {T} $a, {T} #(0x7FF8000000000000);
                   %.m = call {E} @llvm.vector.reduce.[[fmin|fmax]]({T} %.a); %r = fadd {E} %.m, 0.0").gives(Gives::E),

    // Control flow.
    row(Any, "br i1 $p, label %.t, label %.f; ^t:; br label %.e; ^f:; br label %.e; ^e:; %r = phi {T} [$a, %.t], [$b, %.f]"),
    row(Any, "%.i = and i32 $i, 7; switch i32 %.i, label %.d [i32 0, label %.x i32 5, label %.y i32 2, label %.x];
              ^x:; br label %.e; ^y:; br label %.e; ^d:; br label %.e; ^e:; %r = phi {T} [$a, %.x], [$b, %.y], [$c, %.d]"),
    row(Int, "%.n = and i32 $i, 3; br label %.in; ^in:; br label %.l; ^l:; %.k = phi i32 [0, %.in], [%.j, %.l];
              %.x = phi {T} [$a, %.in], [%.y, %.l]; %.y = phi {T} [$b, %.in], [%r, %.l]; %r = sub {T} %.x, %.y;
              %.j = add i32 %.k, 1; %.m = icmp ult i32 %.k, %.n; br i1 %.m, label %.l, label %.e; ^e:"),

    // Pointers and memory.
    scalar(Int, "%.p = inttoptr {T} $a to ptr addrspace(1);
                 %.q = getelementptr { i8, [3 x i16], i64 }, ptr addrspace(1) %.p, {T} $b, [[i32 1, i32 $i|i32 2]];
                 %.m = call ptr addrspace(1) @llvm.ptrmask(ptr addrspace(1) %.q, i64 [[-1|-16]]);
                 %r = ptrtoint ptr addrspace(1) %.m to i64").gives(Gives::I64),
    cast(Stored, Of(Stored), "%.i = and i32 $i, 24; %.p = getelementptr i8, {P} %slot, i32 %.i; store {T} $a, {P} %.p, align [[1|2|4|8]];
                              %.q = getelementptr i8, {P} %slot, i32 [[0|8|24]]; %r = load {U}, {P} %.q, align [[1|2|4|8]]"),
    row(Stored, "%.i = and i32 $i, 15; %.p = getelementptr i8, {P} %slot, i32 %.i; store {T} $a, {P} %slot, align 8;
                 %.q = getelementptr i8, {P} %slot, i32 32; %.v = trunc i32 $j to i8;
                 call void @llvm.[[memmove({P} %.p, {P} %slot|memcpy({P} %.q, {P} %.p|memset({P} %.p, i8 %.v]], i32 [[1|3|8|13]], i1 false);
                 %r = load {T}, {P} [[%slot|%.q]], align 8"),
    scalar(Atomic, "store {T} $a, {P} %slot, align 8;
                    %.o = atomicrmw [[xchg|add|sub|and|nand|or|xor|max|min|umax|umin|uinc_wrap|udec_wrap]] {P} %slot, {T} $b monotonic, align 8;
                    %.n = load {T}, {P} %slot, align 8; %.s = shl {T} %.o, 1; %r = xor {T} %.s, %.n"),
    scalar(Atomic, "store {T} $a, {P} %slot, align 8; %.x = cmpxchg {P} %slot, {T} [[$a|$b]], {T} $c monotonic monotonic, align 8;
                    %.s = extractvalue { {T}, i1 } %.x, 1; %.z = zext i1 %.s to {T}; %.n = load {T}, {P} %slot, align 8; %r = add {T} %.z, %.n"),
    scalar(Float, "store {T} $a, {P} %slot, align 8; %.o = atomicrmw [[fadd|fsub]] {P} %slot, {T} $b monotonic, align 8;
                   %r = load {T}, {P} %slot, align 8; store {T} %.o, {P} %slot, align 8"),
];
