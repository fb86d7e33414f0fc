//! Arithmetic on whole vectors and matrices, and the built-in functions of numbers.

use std::f32::consts::{LN_2, LOG2_E};

use amdgcn_lower::shader::{BinaryOp, Type, UnaryOp};
use naga::MathFunction;

use crate::tree::{Data, Tree};
use crate::{Result, Translator, unsupported};

impl Translator<'_> {
    pub fn unary(&mut self, op: UnaryOp, x: &Data) -> Data {
        x.map(&mut |x| self.b.unary(op, x))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Data, b: &Data) -> Data {
        Tree::zip([a, b], &mut |[a, b]| self.b.binary(op, a, b))
    }

    /// Combines the members of a vector, or the columns of a matrix.
    pub fn reduce(&mut self, op: BinaryOp, x: &Data) -> Data {
        x.members()[1..].iter().fold(x.members()[0].clone(), |sum, member| self.binary(op, &sum, member))
    }

    /// For a matrix `a`, this is its product with the vector `b`.
    pub fn dot(&mut self, a: &Data, b: &Data) -> Data {
        let products = self.binary(BinaryOp::Mul, a, b);
        self.reduce(BinaryOp::Add, &products)
    }

    /// The product of linear algebra, of which at least one factor is a matrix.
    pub fn product(&mut self, left: &Data, right: &Data) -> Data {
        if right.is_matrix() {
            Tree::List(right.members().iter().map(|column| self.dot(left, column)).collect())
        } else {
            self.dot(left, right)
        }
    }

    pub fn math(&mut self, function: MathFunction, arguments: &[Data]) -> Result<Data> {
        use BinaryOp::{Add, Div, Mul, Sub};
        use MathFunction::*;
        Ok(match (function, arguments) {
            (_, [x]) if let Some(op) = unary_op(function) => self.unary(op, x),
            (Min, [a, b]) => self.binary(BinaryOp::Min, a, b),
            (Max, [a, b]) => self.binary(BinaryOp::Max, a, b),
            (Pow, [a, b]) => self.binary(BinaryOp::Pow, a, b),
            (Dot, [a, b]) => self.dot(a, b),
            (Fma, [a, b, c]) => Tree::zip([a, b, c], &mut |[a, b, c]| self.b.fma(a, b, c)),
            (Clamp, [x, low, high]) => {
                self.binary(BinaryOp::Max, x, low).then(|x| self.binary(BinaryOp::Min, x, high))
            }
            (Saturate, [x]) => self.saturate(x),
            (Radians, [x]) => self.with(Mul, x, 1f32.to_radians()),
            (Degrees, [x]) => self.with(Mul, x, 1f32.to_degrees()),
            (Exp, [x]) => self.with(Mul, x, LOG2_E).then(|x| self.unary(UnaryOp::Exp2, x)),
            (Log, [x]) => self.unary(UnaryOp::Log2, x).then(|x| self.with(Mul, x, LN_2)),
            (Tan, [x]) => [UnaryOp::Sin, UnaryOp::Cos]
                .map(|op| self.unary(op, x))
                .then(|[sin, cos]| self.binary(Div, sin, cos)),
            (Length, [x]) => self.length(x),
            (Distance, [a, b]) => self.binary(Sub, a, b).then(|x| self.length(x)),
            (Normalize, [x]) => {
                let scale = self.dot(x, x).then(|square| self.unary(UnaryOp::InverseSqrt, square));
                self.binary(Mul, x, &scale)
            }
            (Mix, [a, b, weight]) => {
                let step = self.binary(Sub, b, a).then(|span| self.binary(Mul, span, weight));
                self.binary(Add, a, &step)
            }
            (Step, [edge, x]) => {
                self.binary(BinaryOp::Le, edge, x).map(&mut |is_past| self.b.convert(is_past, Type::F32))
            }
            (Sign, [x]) => self.sign(x),
            (SmoothStep, [low, high, x]) => {
                let [above, span] = [x, high].map(|x| self.binary(Sub, x, low));
                let t = self.binary(Div, &above, &span).then(|t| self.saturate(t));
                let factor = self.with(Mul, &t, -2.0).then(|x| self.with(Add, x, 3.0));
                self.binary(Mul, &t, &t).then(|square| self.binary(Mul, square, &factor))
            }
            (Reflect, [ray, normal]) => {
                let twice = self.dot(ray, normal).then(|cosine| self.with(Mul, cosine, 2.0));
                self.binary(Mul, normal, &twice).then(|step| self.binary(Sub, ray, step))
            }
            (Cross, [a, b]) => {
                let turn = |x: &Data, by: usize| {
                    Tree::List((0..3).map(|at| x.members()[(at + by) % 3].clone()).collect())
                };
                let [plus, minus] = [(1, 2), (2, 1)].map(|(i, j)| self.binary(Mul, &turn(a, i), &turn(b, j)));
                self.binary(Sub, &plus, &minus)
            }
            (Transpose, [matrix]) => {
                let row = |at: usize| {
                    Tree::List(matrix.members().iter().map(|column| column.members()[at].clone()).collect())
                };
                Tree::List((0..matrix.members()[0].members().len()).map(row).collect())
            }
            _ => return unsupported(function),
        })
    }

    /// `op` with a constant float as its second operand.
    pub fn with(&mut self, op: BinaryOp, x: &Data, constant: f32) -> Data {
        let constant = Tree::Leaf(self.b.f32(constant));
        self.binary(op, x, &constant)
    }

    fn saturate(&mut self, x: &Data) -> Data {
        self.with(BinaryOp::Max, x, 0.0).then(|x| self.with(BinaryOp::Min, x, 1.0))
    }

    fn length(&mut self, x: &Data) -> Data {
        self.dot(x, x).then(|square| self.unary(UnaryOp::Sqrt, square))
    }

    fn sign(&mut self, x: &Data) -> Data {
        x.map(&mut |x| {
            let zero = self.b.constant(x.ty(), 0);
            let [above, below] = [BinaryOp::Gt, BinaryOp::Lt].map(|op| {
                let holds = self.b.binary(op, x, zero);
                self.b.convert(holds, x.ty())
            });
            self.b.binary(BinaryOp::Sub, above, below)
        })
    }
}

/// Hands one step's result to the next, since both need the translator.
trait Then: Sized {
    fn then(self, next: impl FnOnce(&Self) -> Data) -> Data {
        next(&self)
    }
}

impl Then for Data {}
impl Then for [Data; 2] {}

fn unary_op(function: MathFunction) -> Option<UnaryOp> {
    Some(match function {
        MathFunction::Abs => UnaryOp::Abs,
        MathFunction::Floor => UnaryOp::Floor,
        MathFunction::Ceil => UnaryOp::Ceil,
        MathFunction::Trunc => UnaryOp::Trunc,
        MathFunction::Round => UnaryOp::Round,
        MathFunction::Fract => UnaryOp::Fract,
        MathFunction::Sqrt => UnaryOp::Sqrt,
        MathFunction::InverseSqrt => UnaryOp::InverseSqrt,
        MathFunction::Exp2 => UnaryOp::Exp2,
        MathFunction::Log2 => UnaryOp::Log2,
        MathFunction::Sin => UnaryOp::Sin,
        MathFunction::Cos => UnaryOp::Cos,
        MathFunction::CountOneBits => UnaryOp::CountOnes,
        MathFunction::CountLeadingZeros => UnaryOp::LeadingZeros,
        MathFunction::CountTrailingZeros => UnaryOp::TrailingZeros,
        MathFunction::ReverseBits => UnaryOp::ReverseBits,
        _ => return None,
    })
}
