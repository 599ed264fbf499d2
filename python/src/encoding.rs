//! From Python's values to a tool's arguments. Meshes, long arrays and long numbers go beside the JSON.

use std::fmt::Write;

use exact_geometry_core::service::{Attachment, Cells, Failure, Message};
use num_bigint::BigInt;
use num_rational::BigRational;
use numpy::{Element, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::mesh::NativeMesh;
use crate::work::raised;

/// A shorter array may be a point or a matrix, and goes as a list.
const LEAST_TABLE: usize = 17;
/// Further than any argument nests. A list that holds itself ends here.
const DEEPEST: usize = 48;

pub fn encode(arguments: &Bound<PyDict>) -> PyResult<Message> {
    // Another rule for floats is about their digits, and a table has none.
    let has_tables = arguments.get_item("floats")?.is_none_or(|rule| rule.is_none());
    let mut encoder = Encoder { message: Message::default(), has_tables, depth: 0 };
    match encoder.object(arguments) {
        Ok(()) => Ok(encoder.message),
        Err(Stop::Refused(failure)) => Err(raised(arguments.py(), &failure)),
        Err(Stop::Raised(error)) => Err(error),
    }
}

enum Stop {
    Refused(Failure),
    Raised(PyErr),
}

impl<E: Into<PyErr>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Raised(error.into())
    }
}

impl Stop {
    fn within(self, step: impl std::fmt::Display) -> Self {
        match self {
            Self::Refused(failure) => Self::Refused(failure.within(step)),
            raised => raised,
        }
    }
}

struct Encoder {
    message: Message,
    has_tables: bool,
    depth: usize,
}

impl Encoder {
    fn write(&mut self, text: impl std::fmt::Display) {
        _ = write!(self.message.json, "{text}");
    }

    fn attach(&mut self, attachment: Attachment) {
        let index = self.message.attachments.len();
        self.write(format_args!("{{\"$\":{index}}}"));
        self.message.attachments.push(attachment);
    }

    fn string(&mut self, text: &Bound<PyString>) -> Result<(), Stop> {
        self.write(serde_json::Value::from(text.to_str()?));
        Ok(())
    }

    fn value(&mut self, value: &Bound<PyAny>) -> Result<(), Stop> {
        if self.depth == DEEPEST {
            return Err(Stop::Refused(Failure::invalid("this nests too deep; give plain lists and dicts")));
        }
        self.depth += 1;
        if let Ok(float) = value.cast::<PyFloat>() {
            match float.value() {
                finite if finite.is_finite() => self.write(format_args!("{finite:?}")),
                other => return Err(not_finite(other)),
            }
        } else if let Ok(flag) = value.cast::<PyBool>() {
            self.write(flag.is_true());
        } else if value.is_instance_of::<PyInt>() {
            match value.extract::<i64>() {
                Ok(short) => self.write(short),
                Err(_) => self.fraction(value.extract()?, 1.into()),
            }
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            self.list(value)?;
        } else if let Ok(object) = value.cast::<PyDict>() {
            self.object(object)?;
        } else if let Ok(text) = value.cast::<PyString>() {
            self.string(text)?;
        } else if value.is_none() {
            self.write("null");
        } else if let Ok(mesh) = value.cast::<NativeMesh>() {
            self.attach(Attachment::Mesh(mesh.get().0.clone()));
        } else if let Ok(array) = value.cast::<PyUntypedArray>() {
            self.array(array)?;
        } else {
            self.other(value)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Fractions, decimals, numpy's scalars, paths, and whatever else can be listed.
    fn other(&mut self, value: &Bound<PyAny>) -> Result<(), Stop> {
        if value.hasattr("as_integer_ratio")? {
            let ratio = value.call_method0("as_integer_ratio").map_err(|_| not_finite(value))?;
            let (numerator, denominator) = ratio.extract()?;
            self.fraction(numerator, denominator);
            return Ok(());
        }
        for conversion in ["tolist", "__fspath__"] {
            if value.hasattr(conversion)? {
                return self.value(&value.call_method0(conversion)?);
            }
        }
        if value.hasattr("__len__")? && value.hasattr("index")? && !value.hasattr("decode")? {
            return self.list(value);
        }
        let kind = value.get_type().name()?;
        Err(Stop::Refused(Failure::invalid(format_args!(
            "a value of type {kind} cannot be an argument; give numbers, strings, lists, arrays, dicts or meshes"
        ))))
    }

    fn fraction(&mut self, numerator: BigInt, denominator: BigInt) {
        const LONGEST_AS_TEXT: u64 = 1000;
        if numerator.bits() + denominator.bits() > LONGEST_AS_TEXT {
            self.attach(Attachment::Number(BigRational::new_raw(numerator, denominator).into()));
        } else if denominator == 1.into() {
            self.write(numerator);
        } else {
            self.write(format_args!("\"{numerator}/{denominator}\""));
        }
    }

    fn list(&mut self, items: &Bound<PyAny>) -> Result<(), Stop> {
        self.write('[');
        for (index, item) in items.try_iter()?.enumerate() {
            self.write(if index == 0 { "" } else { "," });
            self.value(&item?).map_err(|stop| stop.within(format_args!("[{index}]")))?;
        }
        self.write(']');
        Ok(items.py().check_signals()?)
    }

    fn object(&mut self, object: &Bound<PyDict>) -> Result<(), Stop> {
        self.write('{');
        for (index, (key, value)) in object.iter().enumerate() {
            let key = key.str()?;
            // The space keeps a caller's key from looking like an attachment.
            self.write(if index == 0 { " " } else { "," });
            self.string(&key)?;
            self.write(':');
            self.value(&value).map_err(|stop| stop.within(key))?;
        }
        self.write('}');
        Ok(())
    }

    fn array(&mut self, array: &Bound<PyUntypedArray>) -> Result<(), Stop> {
        fn cells<T: Element + Copy>(array: &Bound<PyAny>, kind: &str) -> PyResult<Vec<T>> {
            let widened = array.py().import("numpy")?.call_method1("ascontiguousarray", (array, kind))?;
            Ok(widened.extract::<PyReadonlyArrayDyn<T>>()?.as_array().iter().copied().collect())
        }
        let width = match *array.shape() {
            [rows] if self.has_tables && rows >= LEAST_TABLE => None,
            [rows, width] if self.has_tables && rows >= LEAST_TABLE && width > 0 => Some(width),
            _ => return self.value(&array.call_method0("tolist")?),
        };
        let dtype = array.getattr("dtype")?;
        let cells =
            match (dtype.getattr("kind")?.extract::<char>()?, dtype.getattr("itemsize")?.extract::<usize>()?)
            {
                ('f', ..=8) => Cells::Floats(cells(array, "f8")?),
                ('i', _) | ('u', ..8) => Cells::Integers(cells(array, "i8")?),
                ('u', _) if array.call_method0("max")?.le(i64::MAX)? => Cells::Integers(cells(array, "i8")?),
                _ => return self.value(&array.call_method0("tolist")?),
            };
        self.attach(Attachment::Table { cells, width });
        Ok(())
    }
}

fn not_finite(value: impl std::fmt::Display) -> Stop {
    Stop::Refused(Failure::invalid(format_args!("{value} has no exact value; give a finite number")))
}
