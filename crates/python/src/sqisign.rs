//! `isogenie.sqisign`.

use isogenie_protocols::sqisign::{Error, SqiSign};
use pyo3::prelude::*;

use crate::convert::{bytes, text};
use crate::error::{OrRaise, Refusal};

impl Refusal for Error {
    fn class(&self) -> &'static str {
        if let Error::Isogeny(error) = self { error.class() } else { "InputError" }
    }
}

/// A parameter set: "sqisign3-1", "sqisign3-3" or "sqisign3-5".
///
/// It compiles its formulas on first use, so keep it. Threads may share it.
#[pyclass(name = "SQIsign", module = "isogenie.sqisign", frozen)]
struct PySqiSign(SqiSign);

#[pymethods]
impl PySqiSign {
    #[new]
    #[pyo3(signature = (name, backend=None))]
    fn new(name: &Bound<PyAny>, backend: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let py = name.py();
        let name = text("the set's name", name)?;
        let backend = crate::field::backend(backend)?;
        py.detach(|| SqiSign::with_backend(&name, backend)).or_raise().map(PySqiSign)
    }

    /// The set's name.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The bytes of a public key.
    #[getter]
    fn public_key_size(&self) -> usize {
        self.0.public_key_len()
    }

    /// The bytes of a signature.
    #[getter]
    fn signature_size(&self) -> usize {
        self.0.signature_len()
    }

    /// Whether the signature is valid. Malformed bytes are not.
    fn verify(&self, pk: &Bound<PyAny>, message: &Bound<PyAny>, signature: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.why_invalid(pk, message, signature)?.is_none())
    }

    /// Why the signature is not valid, or None if it is.
    fn why_invalid(
        &self,
        pk: &Bound<PyAny>,
        message: &Bound<PyAny>,
        signature: &Bound<PyAny>,
    ) -> PyResult<Option<String>> {
        let inputs = [
            bytes("the public key", pk)?,
            bytes("the message", message)?,
            bytes("the signature", signature)?,
        ];
        let py = pk.py();
        let [pk, message, signature] = inputs.each_ref().map(|input| input.as_bytes());
        let verdict = py.detach(|| self.0.verifying_key(pk)?.verify_bytes(message, signature));
        Ok(verdict.err().map(|rejection| rejection.to_string()))
    }

    fn __repr__(&self) -> String {
        format!("SQIsign('{}')", self.0.name())
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PySqiSign>()
}
