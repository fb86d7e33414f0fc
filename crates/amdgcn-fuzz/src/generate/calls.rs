//! Callable functions, and the rows that call them.

use super::tables::Needs::Nothing;
use super::tables::Row;
use crate::program::Ty;

const I32: &[Ty] = &["i32"];

#[rustfmt::skip]
pub const CALL: &[Row] = &[
    (3, Nothing, I32, "call i32 @climb($i32, $i32)"),
    (2, Nothing, I32, "call i32 @nested($i32, $i32)"),
    (2, Nothing, &["<4 x half>"], "{<4 x half>, i64, i1}: call {<4 x half>, i64, i1} @pick($i1, $T, $i64, $i8); \
        +i64: extractvalue {<4 x half>, i64, i1} ^0, 1; +i1: extractvalue {<4 x half>, i64, i1} ^0, 2; \
        extractvalue {<4 x half>, i64, i1} ^0, 0"),
    (2, Nothing, I32, "call i32 @scribble(ptr addrspace(5) byval([4 x i32]) align 4 %stack, $i32, $i32)"),
    (2, Nothing, I32, "void: call void @fill(ptr addrspace(5) sret([2 x i32]) %stack, $i32); \
        ptr addrspace(5): getelementptr i32, ptr addrspace(5) %stack, i32 #2; load i32, ptr addrspace(5) ^1"),
    (2, Nothing, I32, "call i32 @locals($i32, $i32)"),
    (1, Nothing, I32, "call i32 @vote($i1)"),
    (1, Nothing, &["float"], "call float @fetch(<8 x i32> %image, $i32)"),
];

/// Each comes before those that it calls.
pub const FUNCTIONS: &[(&str, &str)] = &[
    (
        "@nested",
        "define internal i32 @nested(i32 %a, i32 %b) {
  %first = call i32 @climb(i32 %a, i32 %b)
  %odd = trunc i32 %first to i1
  br i1 %odd, label %again, label %done
again:
  %second = call i32 @climb(i32 %first, i32 %a)
  %third = call i32 @locals(i32 %second, i32 %b)
  ret i32 %third
done:
  ret i32 %first
}",
    ),
    (
        "@climb",
        "define internal i32 @climb(i32 %start, i32 %count) {
entry:
  %trips = and i32 %count, 3
  br label %head
head:
  %i = phi i32 [ %next, %body ], [ 0, %entry ]
  %x = phi i32 [ %y, %body ], [ %start, %entry ]
  %more = icmp ult i32 %i, %trips
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  %y = mul i32 %x, 77
  %negative = icmp slt i32 %y, 0
  br i1 %negative, label %early, label %head
early:
  ret i32 %i
done:
  ret i32 %x
}",
    ),
    (
        "@pick",
        "define internal {<4 x half>, i64, i1} @pick(i1 %c, <4 x half> %h, i64 %w, i8 %n) {
  br i1 %c, label %given, label %fixed
given:
  %wide = sext i8 %n to i64
  %sum = add i64 %w, %wide
  %one = insertvalue {<4 x half>, i64, i1} zeroinitializer, <4 x half> %h, 0
  %two = insertvalue {<4 x half>, i64, i1} %one, i64 %sum, 1
  ret {<4 x half>, i64, i1} %two
fixed:
  ret {<4 x half>, i64, i1} {<4 x half> splat (half 2.0), i64 -5, i1 true}
}",
    ),
    (
        "@scribble",
        "define internal i32 @scribble(ptr addrspace(5) byval([4 x i32]) align 4 %copy, i32 %at, i32 %x) {
  %index = and i32 %at, 3
  %place = getelementptr i32, ptr addrspace(5) %copy, i32 %index
  store i32 %x, ptr addrspace(5) %place
  %second = getelementptr i32, ptr addrspace(5) %copy, i32 1
  %found = load i32, ptr addrspace(5) %second
  ret i32 %found
}",
    ),
    (
        "@fill",
        "define internal void @fill(ptr addrspace(5) sret([2 x i32]) %result, i32 %x) {
  %pair = insertvalue [2 x i32] [i32 9, i32 9], i32 %x, 1
  store [2 x i32] %pair, ptr addrspace(5) %result
  ret void
}",
    ),
    (
        "@locals",
        "define internal i32 @locals(i32 %a, i32 %b) {
  %word = alloca i32, addrspace(5)
  %pointer = alloca ptr addrspace(5), addrspace(5)
  store i32 %a, ptr addrspace(5) %word
  %byte = getelementptr i8, ptr addrspace(5) %word, i32 2
  store ptr addrspace(5) %byte, ptr addrspace(5) %pointer
  %less = icmp ult i32 %a, %b
  br i1 %less, label %patch, label %done
patch:
  %target = load ptr addrspace(5), ptr addrspace(5) %pointer
  %low = trunc i32 %b to i8
  store i8 %low, ptr addrspace(5) %target
  br label %done
done:
  %result = load i32, ptr addrspace(5) %word
  ret i32 %result
}",
    ),
    (
        "@vote",
        "define internal i32 @vote(i1 %c) convergent {
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  ret i32 %mask
}",
    ),
    (
        "@fetch",
        "define internal float @fetch(<8 x i32> %image, i32 %x) {
  %texel = call float @llvm.amdgcn.image.load.2d.f32.i32(i32 2, i32 %x, i32 1, <8 x i32> %image, i32 0, i32 0)
  ret float %texel
}",
    ),
];
