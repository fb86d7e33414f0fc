//! The functions of whole vectors and matrices.

use amdgcn_lower::shader::UnaryOp;
use naga::MathFunction::{self, *};

use crate::translate::data::Data;
use crate::translate::emitter::Num;

pub fn call<'a>(function: MathFunction, arguments: &[Data<'a>]) -> Option<Data<'a>> {
    Some(match (function, arguments) {
        (Dot, [a, b]) => a.dot(b),
        (Length, [x]) => length(x),
        (Distance, [a, b]) => length(&Data::zip([a, b], |[a, b]| a - b)),
        (Normalize, [x]) => {
            let scale = x.dot(x).scalar().unary(UnaryOp::InverseSqrt);
            x.map(|x| x * scale)
        }
        (Cross, [a, b]) => {
            let (a, b) = (a.scalars(), b.scalars());
            Data::of([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]))
        }
        (FaceForward, [x, ray, normal]) => {
            let faces = ray.dot(normal).scalar().lt(0);
            x.map(|x| faces.select(x, -x))
        }
        (Reflect, [ray, normal]) => {
            let twice = ray.dot(normal).scalar() * 2.0;
            Data::zip([ray, normal], |[ray, normal]| ray - twice * normal)
        }
        (Refract, [ray, normal, ratio]) => refract(ray, normal, ratio.scalar()),
        (Transpose, [matrix]) => {
            let columns = columns(matrix);
            Data::list((0..columns[0].len()).map(|row| Data::of(columns.iter().map(|column| column[row]))))
        }
        (Determinant, [matrix]) => {
            let columns = columns(matrix);
            minor(&columns, &Vec::from_iter(0..columns.len())).into()
        }
        _ => return None,
    })
}

fn length<'a>(x: &Data<'a>) -> Data<'a> {
    if let Data::Scalar(x) = x { x.abs().into() } else { x.dot(x).map(Num::sqrt) }
}

fn refract<'a>(ray: &Data<'a>, normal: &Data<'a>, ratio: Num<'a>) -> Data<'a> {
    let cosine = ray.dot(normal).scalar();
    let k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    let (is_reflected, bend) = (k.lt(0), ratio * cosine + k.sqrt());
    Data::zip([ray, normal], |[ray, normal]| is_reflected.select(k.like(0), ratio * ray - bend * normal))
}

fn columns<'a>(matrix: &Data<'a>) -> Vec<Vec<Num<'a>>> {
    matrix.members().iter().map(Data::scalars).collect()
}

/// The determinant of these rows, by Laplace's expansion. Value numbering shares the minors that repeat.
fn minor<'a>(columns: &[Vec<Num<'a>>], rows: &[usize]) -> Num<'a> {
    if let [row] = *rows {
        return columns[0][row];
    }
    let term =
        |at: usize| columns[0][rows[at]] * minor(&columns[1..], &[&rows[..at], &rows[at + 1..]].concat());
    (1..rows.len()).fold(term(0), |sum, at| if at % 2 == 0 { sum + term(at) } else { sum - term(at) })
}
