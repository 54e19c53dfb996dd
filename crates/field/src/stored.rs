//! Elements as the inputs and outputs of programs.

use isogenie_circuit::{Leaf, Operand, Record, Ring, Value, View};

use crate::{Element, Field};

impl Leaf for Element {}

impl Operand for Element {
    #[inline]
    fn words_in_ring(&self) -> (&Ring, &[u64]) {
        (self.field().ring(), self.words())
    }
}

impl Field {
    /// The elements of a record that one of its [machine](Field::machine)'s engines holds.
    ///
    /// ```
    /// use isogenie_field::Field;
    /// use isogenie_field::circuit::{Compiled, Value};
    ///
    /// let field = Field::new("2^127 - 1")?;
    /// let norm: Compiled<[Value; 2], Value> = field.machine().widest().compile(&[], |t, [x, y]| t.dot([(x, x), (y, y)]));
    /// assert_eq!(field.read(norm.run(&[field.element(3), field.element(4)]).get()), field.element(25));
    /// # Ok::<(), isogenie_field::Error>(())
    /// ```
    ///
    /// # Panics
    /// If it belongs to another machine.
    pub fn read<'v, R: Record<Leaf = Value>>(&self, record: impl Into<View<'v, R>>) -> R::With<Element> {
        let mut values = record.into().values().iter();
        Record::from_fn(&mut || self.read_value(values.next().expect("a record has LEN leaves")))
    }

    /// [`Field::read`] for a list of records.
    pub fn read_list<'v, R: Record<Leaf = Value>>(
        &self,
        list: impl Into<View<'v, Vec<R>>>,
    ) -> Vec<R::With<Element>> {
        list.into().iter().map(|record| self.read(record)).collect()
    }

    fn read_value(&self, value: View<Value>) -> Element {
        let mut element = self.zero();
        self.machine().read(element.words_mut(), value);
        element
    }
}
