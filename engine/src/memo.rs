//! The predicate memo: what each predicate said of each combination of faces.
//!
//! A face is a card's type and params, which is all that a predicate sees.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::content::definition::Definition;
use crate::script::FunctionId;
use crate::value::{TypeId, Value};

pub type FaceId = u16;
type Listed = (Option<FaceId>, Vec<Value>);
type Face = (TypeId, SmallVec<[Value; 4]>);

const MOST_VERDICTS: usize = 1_800_000;
const MOST_ROWS: usize = 600_000;
const MOST_KEY_FACES: usize = 16;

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

#[derive(Default)]
pub struct Verdicts {
    by_faces: FxHashMap<(u32, SmallVec<[FaceId; 8]>), Verdict>,
    capacity: usize,
}

pub struct Memo {
    faces: RefCell<FxHashMap<Face, FaceId>>,
    pub verdicts: RefCell<Verdicts>,
    rows: RefCell<Vec<((FunctionId, usize), Rows)>>,
    /// How many faces the TOML declares, if they fit in a row; else 0.
    pub row_faces: usize,
    declared_faces: u64,
    listed: Vec<Vec<Listed>>,
}

impl Memo {
    pub fn new(definition: &Definition, is_on: bool) -> Self {
        let capacity = if is_on { MOST_VERDICTS } else { 0 };
        let faces = definition.types.iter().map(|card_type| card_type.faces()).fold(0, u64::saturating_add);
        let mut memo = Self {
            faces: RefCell::default(),
            verdicts: RefCell::new(Verdicts { capacity, ..Verdicts::default() }),
            rows: RefCell::default(),
            row_faces: if faces <= u128::BITS.into() && is_on { faces as usize } else { 0 },
            declared_faces: faces,
            listed: Vec::new(),
        };
        for (index, card_type) in definition.types.iter().enumerate().take(memo.row_faces) {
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
        self.declared_faces.saturating_pow(size as u32) <= MOST_ROWS as u64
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
        let room = MOST_ROWS - tables.iter().map(|(_, rows)| rows.refused.len()).sum::<usize>();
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

impl Verdicts {
    /// The verdict on these faces in any order, from `judge` if it is not known.
    pub fn get_or<E>(
        &mut self,
        predicate: FunctionId,
        mut faces: SmallVec<[FaceId; 8]>,
        judge: impl FnOnce() -> Result<Verdict, E>,
    ) -> Result<Verdict, E> {
        faces.sort_unstable();
        let key = (predicate as u32, faces);
        if let Some(&verdict) = self.by_faces.get(&key) {
            return Ok(verdict);
        }
        let verdict = judge()?;
        if self.by_faces.len() >= self.capacity {
            self.by_faces.clear();
        }
        if self.capacity > 0 && key.1.len() <= MOST_KEY_FACES {
            self.by_faces.insert(key, verdict);
        }
        Ok(verdict)
    }
}
