//! Takes parts from where they came, instead of from the composites that they passed through.
//!
//! A vector is followed lane by lane, and then made again by one instruction. So `v.xyz = w.zyx`,
//! which is three extracts and three inserts, becomes a shuffle of `v` and `w`.

use spvld_grammar::{Id, Op};

use super::{super::sroa::shapes::is_aggregate, values::Values};
use crate::{
    constants::fold::{self, MOST_LANES},
    graph::{DEEPEST_TYPE, NodeId, Type},
    ir::{Form, IdMask, NotesId, View},
};

/// How many instructions a part is followed through.
const MOST_STEPS: usize = 64;

/// The ways to get one component. With neither, it is undefined.
#[derive(Clone, Copy, Default)]
struct Lane {
    scalar: Option<Id>,
    within: Option<(Id, u32)>,
}

impl Lane {
    fn is_undefined(self) -> bool {
        self.scalar.is_none() && self.within.is_none()
    }
}

fn like(form: Form, op: Op, ids: IdMask) -> Form {
    Form { notes: form.notes, ids, ..Form::pure(op, form.ty) }
}

impl Values<'_> {
    pub fn extract(&mut self, ty: NodeId, notes: NotesId, composite: Id, path: &[u32]) -> Id {
        let form = Form { notes, ids: IdMask::first(1), ..Form::pure(Op::CompositeExtract, ty) };
        match *path {
            [] => self.stand_in(notes, composite),
            [index] => self.compute(form, &[composite.0, index]),
            _ => self.compute(form, &[&[composite.0], path].concat()),
        }
    }

    #[inline]
    pub(super) fn lane_count(&self, ty: NodeId) -> Option<usize> {
        Some(self.graph.lanes(ty)? as usize).filter(|count| (1..=MOST_LANES).contains(count))
    }

    #[inline(never)]
    pub(super) fn simplify_composite(&mut self, form: Form, operands: &[u32]) -> Option<Id> {
        let view = View::of(form.op, operands);
        match (view, self.lane_count(form.ty)) {
            (View::Extract { composite, path }, _) => self.simplify_extract(form, composite, path),
            (View::ExtractDynamic { vector, index }, _) => {
                let count = self.lane_count(self.type_of(vector))?;
                let index = self.graph.bits(index).filter(|&index| index < count as u64)?;
                Some(self.extract(form.ty, form.notes, vector, &[index as u32]))
            }
            (_, Some(count)) => {
                let mut lanes = [Lane::default(); MOST_LANES];
                for (index, lane) in (0..).zip(&mut lanes[..count]) {
                    let first = self.step(view, index)?;
                    *lane = self.follow(first);
                }
                self.assemble(form, &lanes[..count])
            }
            (View::Construct { parts }, None) => self.reunite(form, parts),
            _ => None,
        }
    }

    fn simplify_extract(&mut self, form: Form, original: Id, path: &[u32]) -> Option<Id> {
        let mut composite = original;
        let mut path = std::borrow::Cow::Borrowed(path);
        for _ in 0..MOST_STEPS {
            let Some((&index, deeper)) = path.split_first() else { return Some(composite) };
            let ty = self.type_of(composite);
            if self.lane_count(ty).is_some() && deeper.is_empty() {
                let lane = self.follow(Lane { scalar: None, within: Some((composite, index)) });
                match (lane.scalar, lane.within) {
                    (Some(scalar), _) => return Some(scalar),
                    (None, None) => return Some(self.graph.undefined(form.ty).into()),
                    (None, Some((vector, _))) if vector == composite => {}
                    (None, Some((vector, index))) => {
                        (composite, path) = (vector, vec![index].into())
                    }
                }
                break;
            }
            (composite, path) = match self.made_by(composite) {
                _ if !composite.is_local() => {
                    let Some(part) = self.graph.constant_part(NodeId(composite.0), index) else {
                        break;
                    };
                    (part.into(), deeper.to_vec().into())
                }
                _ if !is_aggregate(self.graph, ty) => break,
                View::Construct { parts } => {
                    (Id(*parts.get(index as usize)?), deeper.to_vec().into())
                }
                View::Insert { part, composite: into, path: place } => {
                    match path.strip_prefix(place) {
                        Some(inside) => (part, inside.to_vec().into()),
                        None if place.starts_with(&path) => break,
                        None => (into, path),
                    }
                }
                View::Extract { composite: whole, path: outer }
                    if outer.len() + path.len() < DEEPEST_TYPE =>
                {
                    (whole, [outer, &path].concat().into())
                }
                // The two types differ only in their structs and arrays.
                View::CopyLogical { value }
                    if !matches!(self.graph.ty(form.ty), Type::Struct | Type::Array { .. }) =>
                {
                    (value, path)
                }
                _ => break,
            };
        }
        if path.is_empty() {
            return Some(composite);
        }
        (composite != original).then(|| {
            let form = like(form, Op::CompositeExtract, IdMask::first(1));
            self.find_or_add(form, &[&[composite.0], &*path].concat(), 0)
        })
    }

    /// Where the instruction that makes a vector takes one lane from.
    fn step(&self, view: View<'_>, mut index: u32) -> Option<Lane> {
        let scalar = |id| Some(Lane { scalar: Some(id), within: None });
        let within = |id, index| Some(Lane { scalar: None, within: Some((id, index)) });
        let count = |id| self.graph.part_count(self.type_of(id));
        match view {
            View::Insert { part, path: &[place], .. } if place == index => scalar(part),
            View::Insert { composite, path: [_], .. } => within(composite, index),
            View::Shuffle { first, second, picks } => {
                match (*picks.get(index as usize)?, count(first)?) {
                    (u32::MAX, _) => Some(Lane::default()),
                    (pick, count) if pick < count => within(first, pick),
                    (pick, count) => within(second, pick - count),
                }
            }
            View::Construct { parts } => {
                for part in parts.iter().copied().map(Id) {
                    match count(part) {
                        None if index == 0 => return scalar(part),
                        Some(count) if index < count => return within(part, index),
                        count => index -= count.unwrap_or(1),
                    }
                }
                None
            }
            _ => None,
        }
    }

    /// Goes back to the instruction that computed the lane.
    fn follow(&mut self, mut lane: Lane) -> Lane {
        for _ in 0..MOST_STEPS {
            let Some((vector, index)) = lane.within else { break };
            if !vector.is_local() {
                lane.scalar = self.graph.constant_part(NodeId(vector.0), index).map(Id::from);
                break;
            }
            match self.step(self.made_by(vector), index) {
                Some(earlier) => lane = earlier,
                None => break,
            }
        }
        match lane.scalar.map(|scalar| (scalar, self.made_by(scalar))) {
            Some((scalar, _)) if self.graph.is_undefined(scalar) => Lane::default(),
            Some((_, View::Extract { composite: vector, path: &[index] }))
                if self.lane_count(self.type_of(vector)).is_some() =>
            {
                Lane { within: Some((vector, index)), ..lane }
            }
            _ => lane,
        }
    }

    /// The vector with these lanes, if at most one instruction makes it.
    fn assemble(&mut self, form: Form, lanes: &[Lane]) -> Option<Id> {
        if let Some(whole) = self.whole_at(lanes).filter(|&own| self.type_of(own) == form.ty) {
            return Some(whole);
        }
        let component = self.graph.part(form.ty, 0)?;
        let is_constant = |lane: &Lane| lane.is_undefined() || self.fixed(*lane).is_some();
        if lanes.iter().all(is_constant) {
            let parts: Vec<u32> =
                lanes.iter().map(|&lane| self.scalar(lane, component).0).collect();
            return fold::composite(self.graph, form.ty, &parts).map(Id::from);
        }
        // LLVM has neither shuffles of unlike vectors nor concatenation.
        if self.is_kernel {
            return None;
        }
        // An extract that is left without a user goes, so those come last.
        self.construct(form, lanes, component, false)
            .or_else(|| self.shuffle(form, lanes))
            .or_else(|| self.construct(form, lanes, component, true))
    }

    fn fixed(&self, lane: Lane) -> Option<Id> {
        lane.scalar.filter(|&scalar| self.graph.is_fixed(scalar))
    }

    fn scalar(&mut self, lane: Lane, component: NodeId) -> Id {
        lane.scalar.unwrap_or_else(|| self.graph.undefined(component).into())
    }

    /// The vector that the first of `lanes` are, all of it and in order.
    fn whole_at(&self, lanes: &[Lane]) -> Option<Id> {
        let (vector, _) = lanes.iter().find(|lane| !lane.is_undefined())?.within?;
        let own = lanes.get(..self.lane_count(self.type_of(vector))?)?;
        let fits = |(index, lane): (u32, &Lane)| {
            lane.is_undefined() || lane.within == Some((vector, index))
        };
        (0..).zip(own).all(fits).then_some(vector)
    }

    fn construct(
        &mut self,
        form: Form,
        mut lanes: &[Lane],
        component: NodeId,
        with_extracts: bool,
    ) -> Option<Id> {
        let (mut parts, mut count) = ([0; MOST_LANES], 0);
        while let Some(&lane) = lanes.first() {
            let (part, taken) = match (self.whole_at(lanes), lane.scalar) {
                (Some(vector), _) => (vector, self.lane_count(self.type_of(vector))?),
                (None, Some(scalar))
                    if with_extracts || lane.within.is_none() || !scalar.is_local() =>
                {
                    (scalar, 1)
                }
                (None, None) if lane.is_undefined() => (self.scalar(lane, component), 1),
                _ => return None,
            };
            (parts[count], count, lanes) = (part.0, count + 1, &lanes[taken..]);
        }
        let form = like(form, Op::CompositeConstruct, IdMask::ALL);
        (count > 1).then(|| self.find_or_add(form, &parts[..count], 0))
    }

    fn shuffle(&mut self, form: Form, lanes: &[Lane]) -> Option<Id> {
        let mut sources =
            lanes.iter().filter(|&&lane| !lane.is_undefined() && self.fixed(lane).is_none());
        let (first, _) = sources.next()?.within?;
        let mut second = None;
        for lane in sources {
            let (vector, _) = lane.within?;
            if vector != first && *second.get_or_insert(vector) != vector {
                return None;
            }
        }
        // The constants make the second vector.
        let constant = lanes.iter().find_map(|&lane| self.fixed(lane));
        let second = match (second, constant) {
            (Some(_), Some(_)) => return None,
            (None, Some(filler)) => {
                let parts: Vec<u32> =
                    lanes.iter().map(|&lane| self.fixed(lane).unwrap_or(filler).0).collect();
                fold::composite(self.graph, form.ty, &parts)?.into()
            }
            (second, None) => second.unwrap_or(first),
        };
        let offset = self.lane_count(self.type_of(first))? as u32;
        let mut operands = [0; 2 + MOST_LANES];
        operands[..2].copy_from_slice(&[first.0, second.0]);
        for ((position, &lane), pick) in (0..).zip(lanes).zip(&mut operands[2..]) {
            *pick = match lane.within {
                _ if self.fixed(lane).is_some() => offset + position,
                Some((vector, index)) if vector == first => index,
                Some((_, index)) => offset.saturating_add(index),
                None => 0,
            };
        }
        let form = like(form, Op::VectorShuffle, IdMask::first(2));
        Some(self.find_or_add(form, &operands[..2 + lanes.len()], 0))
    }

    /// The aggregate that all of `parts` were taken from, in order.
    fn reunite(&mut self, form: Form, parts: &[u32]) -> Option<Id> {
        let source = |index: u32, part: u32| match self.made_by(Id(part)) {
            View::Extract { composite, path: [outer @ .., last] } if *last == index => {
                Some((composite, outer))
            }
            _ => None,
        };
        let (whole, path) = source(0, *parts.first()?)?;
        if !(0..).zip(parts).all(|(index, &part)| source(index, part) == Some((whole, path))) {
            return None;
        }
        let ty = path
            .iter()
            .try_fold(self.type_of(whole), |ty, &index| self.graph.part(ty, index as usize))?;
        let path = path.to_vec();
        (ty == form.ty && is_aggregate(self.graph, ty))
            .then(|| self.extract(ty, form.notes, whole, &path))
    }
}
