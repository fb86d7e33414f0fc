//! The faces of a cube, and the way from one to the next.

/// For each face, the directions in which its s and t grow, and the one that it faces.
const FACES: [[[i8; 3]; 3]; 6] = [
    [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
    [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
    [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
    [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];

/// A direction that is given in the axes of one face, in those of another.
fn turn(direction: [f32; 3], from: u32, to: u32) -> [f32; 3] {
    let dot = |a: [i8; 3], b: [i8; 3]| f32::from((0..3).map(|index| a[index] * b[index]).sum::<i8>());
    let part = |axis| (0..3).map(|index| direction[index] * dot(FACES[from as usize][index], axis)).sum();
    FACES[to as usize].map(part)
}

/// Where a point of one face lies in the plane of another. A face's coordinates run from 0 to 1.
pub fn project([s, t]: [f32; 2], from: u32, to: u32) -> [f32; 2] {
    if from == to {
        return [s, t];
    }
    let [s, t, major] = turn([s - 0.5, t - 0.5, 0.5], from, to);
    [s, t].map(|part| 0.5 + 0.5 * part / major.max(f32::EPSILON))
}

/// The texel and face behind an edge. One of `x` and `y` is -1 or `size`, and the other is on the face.
pub fn cross_edge([x, y]: [i32; 2], face: u32, size: u32) -> ([u32; 2], u32) {
    // In half texels from the cube's centre. Folding over the edge moves the texel one step in and one down.
    let size = size as f32;
    let centre = |index: i32| (2.0 * index as f32 + 1.0 - size).clamp(-size, size);
    let folded = [centre(x), centre(y), size - 1.0];
    let next = (0..6).find(|&next| turn(folded, face, next)[2] == size).unwrap_or(face);
    let [s, t, _] = turn(folded, face, next);
    ([s, t].map(|centre| ((centre + size - 1.0) / 2.0) as u32), next)
}
