//! The instructions on vectors and matrices of floats whose lanes depend on each other. Vulkan leaves the
//! order of their steps to the driver, so they are computed in 64 bits and rounded once.

use spvld_grammar::Op;

use super::{Folder, composite, floats, lane_bits};
use crate::graph::{Graph, NodeId, Type};

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn scaled(a: &[f64], factor: f64) -> Vec<f64> {
    a.iter().map(|own| own * factor).collect()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// `matrix` has one column for each lane of `vector`.
fn times(matrix: &[f64], vector: &[f64]) -> Vec<f64> {
    let rows = matrix.len() / vector.len();
    (0..rows)
        .map(|row| matrix[row..].iter().step_by(rows).zip(vector).map(|(a, b)| a * b).sum())
        .collect()
}

/// The lanes of a float, a vector, or all the columns of a matrix.
fn numbers(graph: &mut Graph, value: NodeId) -> Option<Vec<f64>> {
    let ty = graph.type_of(value);
    match (graph.ty(ty), graph.ty(graph.scalar_type(ty))) {
        (Type::Matrix { count: count @ ..=4, .. }, _) => {
            let column = |index| {
                let column = graph
                    .constant_part(value, index)
                    .filter(|&own| graph.op(graph.type_of(own)) == Op::TypeVector)?;
                numbers(graph, column)
            };
            Some((0..count).map(column).collect::<Option<Vec<_>>>()?.concat())
        }
        (_, Type::Float { width, encoding: None }) => {
            lane_bits(graph, value)?.into_iter().map(|bits| floats::decode(bits, width)).collect()
        }
        _ => None,
    }
}

impl Folder {
    /// `name` is that of an opcode, or of an instruction of `GLSL.std.450`.
    pub(super) fn across_lanes(
        &self,
        graph: &mut Graph,
        name: &str,
        ty: NodeId,
        operands: &[u32],
    ) -> Option<NodeId> {
        let width = graph
            .width(graph.scalar_type(ty))
            .filter(|&width| width < 64 && self.rounds_to_nearest)?;
        let values: Vec<Vec<f64>> = operands
            .iter()
            .map(|&own| numbers(graph, NodeId(own)).filter(|own| !own.is_empty()))
            .collect::<Option<_>>()?;
        let columns = graph.part_count(ty).unwrap_or(1).max(1) as usize;
        let result = match (name, &values[..]) {
            ("OpDot", [a, b]) => vec![dot(a, b)],
            ("OpMatrixTimesScalar", [matrix, factor]) => scaled(matrix, factor[0]),
            ("OpMatrixTimesVector", [matrix, vector]) => times(matrix, vector),
            ("OpVectorTimesMatrix", [vector, matrix]) => {
                matrix.chunks(vector.len()).map(|column| dot(vector, column)).collect()
            }
            ("OpMatrixTimesMatrix", [a, b]) => {
                b.chunks(b.len().div_ceil(columns)).flat_map(|column| times(a, column)).collect()
            }
            ("OpTranspose", [matrix]) => (0..columns)
                .flat_map(|row| matrix.iter().skip(row).step_by(columns).copied())
                .collect(),
            ("Length", [a]) => vec![dot(a, a).sqrt()],
            ("Distance", [a, b]) => vec![dot(&difference(a, b), &difference(a, b)).sqrt()],
            ("Normalize", [a]) => a.iter().map(|own| own / dot(a, a).sqrt()).collect(),
            ("Reflect", [ray, normal]) => difference(ray, &scaled(normal, 2.0 * dot(normal, ray))),
            ("Cross", [a, b]) if a.len() == 3 && b.len() == 3 => {
                [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - b[i] * a[j]).to_vec()
            }
            _ => return None,
        };
        let lanes: Vec<u64> = result
            .into_iter()
            .map(|own| floats::encode(own, width, false, true))
            .collect::<Option<_>>()?;
        let Type::Matrix { column, .. } = graph.ty(ty) else { return self.make(graph, ty, &lanes) };
        let columns = lanes.chunks(lanes.len().div_ceil(columns).max(1));
        let columns: Vec<u32> =
            columns.map(|own| Some(self.make(graph, column, own)?.0)).collect::<Option<_>>()?;
        composite(graph, ty, &columns)
    }
}
