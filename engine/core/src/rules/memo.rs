//! The predicate memo: what each predicate said of each combination of faces.
//!
//! A face is a card's type and params, which is all that a predicate sees.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::ids::{FunctionId, IdVec, TypeId};
use crate::base::value::Value;
use crate::content::definition::Definition;

pub type FaceId = u16;
type Listed = (Option<FaceId>, Vec<Value>);
type Face = (TypeId, SmallVec<[Value; 4]>);

/// Verdicts that are kept by hashing, at some 64 bytes each.
const MAX_VERDICTS: usize = 200_000;
/// Verdicts that are kept in tables, at two bits each.
const MAX_TABLED: u64 = 64 << 20;
const MAX_ROWS: usize = 600_000;
const MAX_KEY_FACES: usize = 16;

#[derive(Clone, Copy)]
pub struct Verdict {
    pub accepted: bool,
    /// Work beyond the free allowance, charged at every use so that limits do not depend on the memo.
    pub excess_work: u32,
}

/// For a game of few faces: given all but the last face of a group, the last faces known to fail or pass.
pub struct Rows {
    pub refused: Vec<u128>,
    pub accepted: Vec<u128>,
}

/// A verdict for every combination of so many declared faces, in any order.
///
/// Sorted faces `a <= b <= c` have the place `C(a, 1) + C(b + 1, 2) + C(c + 2, 3)`, which numbers them without gaps.
struct VerdictTable {
    predicate: FunctionId,
    /// For each position in a group, what each face adds to the place.
    addends: Vec<Vec<u32>>,
    /// Two bits a place: whether it is known, and whether it is accepted.
    bits: Vec<u8>,
}

#[derive(Default)]
pub struct Verdicts {
    tables: Vec<VerdictTable>,
    /// The groups that have no table, or whose verdict took excess work.
    by_faces: FxHashMap<(u32, SmallVec<[FaceId; 8]>), Verdict>,
    capacity: usize,
    table_faces: usize,
}

pub struct Memo {
    faces: RefCell<FxHashMap<Face, FaceId>>,
    pub verdicts: RefCell<Verdicts>,
    rows: RefCell<Vec<((FunctionId, usize), Rows)>>,
    /// How many faces the TOML declares, if they fit in a row; else 0.
    pub row_faces: usize,
    declared_faces: u64,
    listed: IdVec<TypeId, Vec<Listed>>,
}

impl Memo {
    pub fn new(definition: &Definition, is_on: bool) -> Self {
        let capacity = if is_on { MAX_VERDICTS } else { 0 };
        let faces = definition.types.iter().map(|card_type| card_type.faces()).fold(0, u64::saturating_add);
        let table_faces = if is_on && faces <= FaceId::MAX.into() { faces as usize } else { 0 };
        let mut memo = Self {
            faces: RefCell::default(),
            verdicts: RefCell::new(Verdicts { capacity, table_faces, ..Verdicts::default() }),
            rows: RefCell::default(),
            row_faces: if faces <= u128::BITS.into() && is_on { faces as usize } else { 0 },
            declared_faces: faces,
            listed: IdVec::new(),
        };
        for (index, card_type) in definition.types.iter_enumerated().take(memo.row_faces) {
            let list = |face| {
                let mut params = vec![Value::None; card_type.params.len()];
                card_type.write_face(face, &mut params);
                (memo.face(index, &params), params)
            };
            let faces = (0..card_type.faces()).map(list).collect();
            memo.listed.push(faces);
        }
        memo
    }

    /// Whether groups of this size are few enough to be met again and again. It holds with the memo off too.
    pub fn learns_soon(&self, size: usize) -> bool {
        self.declared_faces.saturating_pow(size as u32) <= MAX_ROWS as u64
    }

    /// In a game of few faces, each of a type's, in the order that `fill` makes them.
    pub fn listed_faces(&self, card_type: TypeId) -> &[Listed] {
        self.listed.get(card_type).map_or(&[], Vec::as_slice)
    }

    /// `None` once there are too many faces to number.
    pub fn face(&self, card_type: TypeId, params: &[Value]) -> Option<FaceId> {
        let mut faces = self.faces.borrow_mut();
        let key = (card_type, SmallVec::from_slice(params));
        if let Some(&face) = faces.get(&key) {
            return Some(face);
        }
        let face = FaceId::try_from(faces.len()).ok()?;
        faces.insert(key, face);
        Some(face)
    }

    /// Lends out the rows for groups of `size`, if they are small enough to keep.
    pub fn with_rows<T>(
        &self,
        predicate: FunctionId,
        size: usize,
        work: impl FnOnce(Option<&mut Rows>) -> T,
    ) -> T {
        let mut tables = self.rows.borrow_mut();
        if let Some((_, rows)) = tables.iter_mut().find(|(key, _)| *key == (predicate, size)) {
            return work(Some(rows));
        }
        let room = MAX_ROWS - tables.iter().map(|(_, rows)| rows.refused.len()).sum::<usize>();
        match self.row_faces.checked_pow(size as u32 - 1).filter(|count| (1..=room).contains(count)) {
            Some(count) => {
                let rows = Rows { refused: vec![0; count], accepted: vec![0; count] };
                tables.push(((predicate, size), rows));
                work(tables.last_mut().map(|(_, rows)| rows))
            }
            None => work(None),
        }
    }
}

impl VerdictTable {
    /// `None` if it would have more than `room` places.
    fn new(predicate: FunctionId, faces: usize, size: usize, room: u64) -> Option<Self> {
        // Each row is the running sum of the one before, as in Pascal's triangle. Its last entry counts the places.
        let mut row: Vec<u32> = (0..=faces as u32).collect();
        let mut addends = vec![row.clone()];
        for _ in 1..size {
            for face in 1..row.len() {
                row[face] = row[face].checked_add(row[face - 1])?;
            }
            addends.push(row.clone());
        }
        let places = row[faces];
        (u64::from(places) <= room).then(|| Self {
            predicate,
            addends,
            bits: vec![0; places.div_ceil(4) as usize],
        })
    }

    fn place(&self, sorted: &[FaceId]) -> usize {
        sorted.iter().zip(&self.addends).map(|(&face, addends)| addends[usize::from(face)] as usize).sum()
    }
}

impl Verdicts {
    /// Which table serves groups of this size, if there is room for one.
    pub fn table_for(&mut self, predicate: FunctionId, size: usize) -> Option<usize> {
        let known =
            self.tables.iter().position(|table| table.predicate == predicate && table.addends.len() == size);
        if known.is_some() || self.table_faces == 0 || size > MAX_KEY_FACES {
            return known;
        }
        let room =
            MAX_TABLED.saturating_sub(self.tables.iter().map(|table| 4 * table.bits.len() as u64).sum());
        self.tables.push(VerdictTable::new(predicate, self.table_faces, size, room)?);
        Some(self.tables.len() - 1)
    }

    /// The verdict on these faces in any order, from `judge` if it is not known.
    #[inline]
    pub fn get_or<E>(
        &mut self,
        predicate: FunctionId,
        table: Option<usize>,
        faces: &mut [FaceId],
        judge: impl FnOnce() -> Result<Verdict, E>,
    ) -> Result<Verdict, E> {
        faces.sort_unstable();
        let is_declared = faces.last().is_some_and(|&highest| usize::from(highest) < self.table_faces);
        let place = table.filter(|_| is_declared).map(|table| (table, self.tables[table].place(faces)));
        if let Some((table, place)) = place {
            let bits = self.tables[table].bits[place / 4] >> (place % 4 * 2);
            if bits & 1 == 1 {
                return Ok(Verdict { accepted: bits & 2 == 2, excess_work: 0 });
            }
        }
        let key = (predicate.index() as u32, SmallVec::from_slice(faces));
        if let Some(&verdict) = self.by_faces.get(&key) {
            return Ok(verdict);
        }
        let verdict = judge()?;
        if let Some((table, place)) = place.filter(|_| verdict.excess_work == 0) {
            self.tables[table].bits[place / 4] |= (1 | u8::from(verdict.accepted) << 1) << (place % 4 * 2);
        } else if self.capacity > 0 && faces.len() <= MAX_KEY_FACES {
            if self.by_faces.len() >= self.capacity {
                self.by_faces.clear();
            }
            self.by_faces.insert(key, verdict);
        }
        Ok(verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_each_sorted_group_a_place_of_its_own() {
        let table = VerdictTable::new(FunctionId::new(0), 6, 3, 56).unwrap();
        let groups = (0..6).flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
        assert!(groups.map(|group| table.place(&group)).eq(0..56));
        assert!(VerdictTable::new(FunctionId::new(0), 6, 3, 55).is_none());
        assert!(VerdictTable::new(FunctionId::new(0), 60_000, 16, MAX_TABLED).is_none());
    }
}
