//! Structs of field values that hold wires inside a formula, and elements outside.

use crate::trace::Wire;

/// What a [`Record`] is made of: a wire, an element, a reference to one, or a [`Value`].
pub trait Leaf {}

/// One field element in the type of a program or of stored data, as in `Stored<[Value; 4]>`. It holds nothing.
#[derive(Clone, Copy)]
pub struct Value;

/// Where a value lies in its record. [`crate::View::part`] finds a field by these.
#[derive(Clone, Copy)]
pub struct Place(pub(super) usize);

impl Leaf for Value {}
impl Leaf for Place {}
impl Leaf for Wire<'_> {}
impl<T: Leaf> Leaf for &T {}

/// A fixed number of leaves: one leaf, an array of records, or a struct of them for which [`crate::record!`] was
/// called.
pub trait Record: Sized {
    /// What it is made of.
    type Leaf: Leaf;
    /// The same record, made of something else.
    type With<U: Leaf>: Record<Leaf = U>;

    /// The number of leaves.
    const LEN: usize = size_of::<Self::With<Place>>() / size_of::<Place>();

    /// The record whose leaves `next` gives, in order.
    fn from_fn(next: &mut impl FnMut() -> Self::Leaf) -> Self;

    /// Visits the leaves in order.
    fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Self::Leaf));
}

impl<T: Leaf> Record for T {
    type Leaf = T;
    type With<U: Leaf> = U;

    #[inline(always)]
    fn from_fn(next: &mut impl FnMut() -> T) -> T {
        next()
    }

    #[inline(always)]
    fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a T)) {
        visit(self);
    }
}

impl<R: Record, const N: usize> Record for [R; N] {
    type Leaf = R::Leaf;
    type With<U: Leaf> = [R::With<U>; N];

    #[inline(always)]
    fn from_fn(next: &mut impl FnMut() -> R::Leaf) -> Self {
        std::array::from_fn(|_| R::from_fn(next))
    }

    #[inline(always)]
    fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a R::Leaf)) {
        for item in self {
            item.for_each(visit);
        }
    }
}

/// Makes a struct a [`Record`], given all its fields. It has one type parameter, for its leaves, and then perhaps one
/// `usize` constant; each field is a record of those leaves.
///
/// ```
/// use isogenie_circuit::{Record, Value, record};
///
/// struct Affine<T = Value> { x: T, y: T }
/// record!(Affine { x, y });
///
/// struct Polygon<T, const N: usize> { corners: [Affine<T>; N], area: T }
/// record!(Polygon<N> { corners, area });
///
/// assert_eq!(<Polygon<Value, 3>>::LEN, 7);
/// ```
#[macro_export]
macro_rules! record {
    ($name:ident $(<$count:ident>)? { $($field:tt),+ $(,)? }) => {
        impl<T: $crate::Leaf $(, const $count: usize)?> $crate::Record for $name<T $(, $count)?> {
            type Leaf = T;
            type With<U: $crate::Leaf> = $name<U $(, $count)?>;

            #[inline(always)]
            #[allow(clippy::init_numbered_fields)]
            fn from_fn(next: &mut impl FnMut() -> T) -> Self {
                $name { $($field: $crate::Record::from_fn(next)),+ }
            }

            #[inline(always)]
            fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a T)) {
                $($crate::Record::for_each(&self.$field, visit);)+
            }
        }
    };
}

/// The leaves of `R` that `pick` takes, which must be consecutive. Once inlined, this is a constant.
#[inline(always)]
pub(super) fn leaves<R: Record, P: Record<Leaf = Place>>(
    pick: impl FnOnce(R::With<Place>) -> P,
) -> std::ops::Range<usize> {
    let mut count = 0;
    let part = pick(Record::from_fn(&mut || {
        count += 1;
        Place(count - 1)
    }));
    let mut range = None::<std::ops::Range<usize>>;
    part.for_each(&mut |&Place(place)| {
        let range = range.get_or_insert(place..place);
        assert!(range.end == place, "the fields of a part must be consecutive");
        range.end += 1;
    });
    range.unwrap_or(0..0)
}
