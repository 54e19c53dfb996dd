//! Lists of elements in the form that a field's programs compute on. Loading and reading convert the
//! radix, so an algorithm does each once and keeps its state in vectors between programs.

use std::ops::{Bound, Range, RangeBounds};

use zeroize::Zeroize;

use crate::{Element, Field, Mask};

/// What a vector must share with a program: the field's identity, and the words of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub field: u64,
    pub stride: usize,
}

/// Elements of one field, ready for its [`crate::Program`]s. Made by [`Field::load`].
///
/// Like slices, its methods panic on an index out of range; and on a vector of another field.
#[derive(Clone)]
pub struct Vector {
    pub(crate) words: Vec<u64>,
    pub(crate) format: Format,
}

/// A borrowed range of a [`Vector`].
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub(crate) words: &'a [u64],
    pub(crate) format: Format,
}

impl Format {
    #[inline]
    fn words(self, range: impl RangeBounds<usize>) -> (Bound<usize>, Bound<usize>) {
        let start = match range.start_bound() {
            Bound::Excluded(index) => Bound::Included(index + 1),
            bound => bound.cloned(),
        };
        let end = match range.end_bound() {
            Bound::Included(index) => Bound::Excluded(index + 1),
            bound => bound.cloned(),
        };
        (start.map(|index| index * self.stride), end.map(|index| index * self.stride))
    }
}

impl<'a> Slice<'a> {
    /// The number of elements.
    #[inline]
    pub fn len(self) -> usize {
        self.words.len() / self.format.stride
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.words.is_empty()
    }

    /// Some of the elements.
    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Slice<'a> {
        Slice { words: &self.words[self.format.words(range)], ..self }
    }

    /// A copy.
    pub fn to_vector(self) -> Vector {
        Vector { words: self.words.to_vec(), format: self.format }
    }

    #[inline]
    pub(crate) fn checked(self, format: Format) -> &'a [u64] {
        assert!(self.format == format, "the vector belongs to another field");
        self.words
    }
}

impl Vector {
    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.all().len()
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// All the elements.
    #[inline]
    pub fn all(&self) -> Slice<'_> {
        Slice { words: &self.words, format: self.format }
    }

    /// Some of the elements.
    #[inline]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_> {
        self.all().slice(range)
    }

    /// Appends a copy of `other`.
    #[inline]
    pub fn extend(&mut self, other: Slice) {
        self.words.extend_from_slice(other.checked(self.format));
    }

    /// Appends a copy of some of its own elements.
    pub fn extend_from_within(&mut self, range: Range<usize>) {
        self.words.extend_from_within(self.format.words(range));
    }

    /// Drops elements from the end, or appends zeros.
    #[inline]
    pub fn resize(&mut self, len: usize) {
        self.words.resize(len * self.format.stride, 0);
    }

    /// Reverses the order of the elements.
    pub fn reverse(&mut self) {
        self.words.reverse();
        self.words.chunks_exact_mut(self.format.stride).for_each(<[u64]>::reverse);
    }

    /// Overwrites the elements from `start` on with `other`.
    pub fn assign(&mut self, start: usize, other: Slice) {
        self.words[start * self.format.stride..][..other.words.len()]
            .copy_from_slice(other.checked(self.format));
    }

    /// [`Vector::assign`] if `condition` is set, in constant time.
    pub fn assign_if(&mut self, start: usize, other: Slice, condition: Mask) {
        condition.assign(
            &mut self.words[start * self.format.stride..][..other.words.len()],
            other.checked(self.format),
        );
    }

    /// Becomes entry `index` of a table whose entries are as long as this vector, in constant time.
    pub fn look_up<const ENTRIES: usize>(&mut self, table: Slice, index: u64) {
        let (table, len) = (table.checked(self.format), self.words.len());
        assert!(table.len() == ENTRIES * len, "wrong length of the table");
        let masks: [u64; ENTRIES] = std::array::from_fn(|k| Mask::is_zero(index ^ k as u64).word());
        // A block stays in registers while the entries go by.
        let (blocks, rest) = self.words.as_chunks_mut::<16>();
        fn scan<const N: usize>(table: &[u64], len: usize, masks: &[u64]) -> [u64; N] {
            masks.iter().enumerate().fold([0; N], |sum, (k, mask)| {
                let entry = &table[k * len..][..N];
                std::array::from_fn(|i| sum[i] | entry[i] & mask)
            })
        }
        blocks.iter_mut().enumerate().for_each(|(k, block)| *block = scan(&table[16 * k..], len, &masks));
        rest.iter_mut()
            .zip(16 * blocks.len()..)
            .for_each(|(word, k)| [*word] = scan(&table[k..], len, &masks));
    }

    /// Exchanges the `len` elements at `first` with those at `second`, which lie after them, if `condition`
    /// is set, in constant time.
    pub fn swap_if(&mut self, first: usize, second: usize, len: usize, condition: Mask) {
        let (stride, mask) = (self.format.stride, condition.word());
        let (low, high) = self.words.split_at_mut(second * stride);
        for (a, b) in low[first * stride..][..len * stride].iter_mut().zip(&mut high[..len * stride]) {
            let difference = (*a ^ *b) & mask;
            (*a, *b) = (*a ^ difference, *b ^ difference);
        }
    }
}

impl Zeroize for Vector {
    fn zeroize(&mut self) {
        self.words.zeroize();
    }
}

#[doc(hidden)]
impl Field {
    /// `len` zeros.
    pub fn zeros(&self, len: usize) -> Vector {
        Vector { words: vec![0; len * self.format().stride], format: self.format() }
    }

    /// The elements as a vector.
    ///
    /// # Panics
    /// If one belongs to another field; see [`Field::coerce`].
    pub fn load<'a>(&self, elements: impl IntoIterator<Item = &'a Element>) -> Vector {
        let (elements, format) = (elements.into_iter(), self.format());
        let mut words = Vec::with_capacity(elements.size_hint().0 * format.stride);
        for element in elements {
            self.assert_owns(element);
            match self.lane_engine() {
                Some(lanes) => element.parts().for_each(|part| lanes.load(&mut words, part)),
                None => words.extend_from_slice(element.words()),
            }
        }
        Vector { words, format }
    }

    /// The elements of a slice made by this field or by [`Field::scalar`].
    pub fn read(&self, slice: Slice) -> Vec<Element> {
        let maker = if slice.format == self.format() { self } else { self.scalar() };
        let read = |words: &[u64]| {
            let mut element = self.zero();
            match maker.lane_engine() {
                Some(lanes) => {
                    let parts = words.chunks_exact(lanes.stride);
                    element.parts_mut().zip(parts).for_each(|(out, part)| lanes.read(out, part));
                }
                None => element.words_mut().copy_from_slice(words),
            }
            element
        };
        slice.checked(maker.format()).chunks_exact(slice.format.stride).map(read).collect()
    }

    /// Whether every element of a slice is zero, in constant time and far faster than reading them.
    pub fn all_zero(&self, slice: Slice) -> Mask {
        let (words, both) = (slice.checked(self.format()), |a, b| a & b);
        match self.lane_engine() {
            Some(lanes) => {
                words.chunks_exact(lanes.stride).map(|part| lanes.is_zero(part)).fold(true.into(), both)
            }
            None if self.scalar_engine().montgomery => {
                Mask::is_zero(words.iter().fold(0, |any, word| any | word))
            }
            None => self.read(slice).iter().map(Element::is_zero).fold(true.into(), both),
        }
    }

    /// The `N` elements of a slice.
    ///
    /// # Panics
    /// If it has another length.
    pub fn read_array<const N: usize>(&self, slice: Slice) -> [Element; N] {
        self.read(slice).try_into().expect("the slice has the array's length")
    }
}
