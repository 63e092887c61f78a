//! Numbers that stand for things. Each kind is a type, so that a card cannot be taken for a seat.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A vector that only one kind of id can index.
pub use typed_index_collections::TiVec as IdVec;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        #[allow(dead_code, reason = "not every kind needs every method")]
        impl $name {
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index)
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0
            }

            /// The first `count` of them.
            #[inline]
            pub fn up_to(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..count).map(Self)
            }
        }

        impl From<usize> for $name {
            #[inline(always)]
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            #[inline(always)]
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}

ids! {
    /// A card of one game, in the order that they were made.
    CardId;
    /// A card type, in the order of their ids.
    TypeId;
    /// A seat, in turn order.
    Seat;
    /// A zone as `game.toml` declares it, such as `hand`.
    ZoneKindId;
    /// One zone on the table, such as north's hand.
    ZoneId;
    /// An event that scripts can see, within one step.
    EventId;
    /// An effect that has been deferred, in the order that they were.
    EffectId;
    /// A function of a game's scripts.
    FunctionId;
}

/// Some seats, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSet(u16);

const _: () = assert!(super::limits::SEATS <= u16::BITS as usize);

impl SeatSet {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn only(seat: Seat) -> Self {
        Self(1 << seat.0)
    }

    #[inline(always)]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::up_to(u16::BITS as usize).filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().map(Self::only).fold(Self::NONE, BitOr::bitor)
    }
}

impl BitOr for SeatSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for SeatSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for SeatSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for SeatSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_the_last_seat_of_a_full_table() {
        let (all, last) = (SeatSet::from_iter(Seat::up_to(16)), Seat::new(15));
        assert_eq!((all.len(), all.iter().last()), (16, Some(last)));
        assert_eq!(all - Seat::up_to(15).collect(), SeatSet::only(last));
    }
}
