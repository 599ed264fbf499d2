//! One running call: its limits, and the writing of its result.

use std::fmt::Display;
use std::marker::PhantomData;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::numeral::{Form, Numeral};
use super::size;
use super::words::Measures;
use crate::geometry::spatial::morton::along_curve;
use crate::runtime::lock::lock;
use crate::runtime::sort::sorted_by_key;
use crate::service::source::{StagedFile, Store, unwritable};
use crate::service::{Defaults, Failure, Within};
use crate::{Context, Mesh, Number, Point, Repairs, Unit, Vertices};

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) time_limit: Duration,
    /// The bytes that the result may take, once escaped.
    pub(crate) room: usize,
    pub(crate) store: &'a Store,
    /// Whether a model reads the result, and so has no use for a file's bytes.
    pub(crate) is_for_agent: bool,
    pub(crate) defaults: Defaults,
}

/// The digits that a call's numbers are rounded to.
#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Never,
    Always(u8),
    OnceAFileIsRead(u8),
}

pub struct Call<'a> {
    pub context: Context<'a>,
    pub defaults: Defaults,
    pub(crate) store: &'a Store,
    rounding: Rounding,
    pub(crate) has_read_file: AtomicBool,
    time_limit: Duration,
    room: usize,
    /// How much of the result is written, how many triangles are loaded, and what memory their placements hold.
    written: AtomicUsize,
    triangles: AtomicUsize,
    held: AtomicUsize,
    repairs: Mutex<Vec<Repairs>>,
    /// The unit that all its meshes are in, once they are built.
    pub(crate) unit: Mutex<Option<Unit>>,
    /// The greatest among its meshes.
    tolerance: Mutex<Number>,
    warnings: Mutex<Vec<Warning>>,
    pub(crate) is_for_agent: bool,
    /// A file that gets its name once nothing else can fail.
    pub(crate) staged: Mutex<Option<Arc<StagedFile>>>,
}

fn add(total: &AtomicUsize, more: usize) -> usize {
    total.fetch_add(more, Relaxed).saturating_add(more)
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        Limits { context, time_limit, room, store, is_for_agent, defaults }: Limits<'a>,
        rounding: Rounding,
    ) -> Self {
        Self {
            context,
            defaults,
            store,
            rounding,
            has_read_file: AtomicBool::new(false),
            time_limit,
            room,
            written: AtomicUsize::new(0),
            triangles: AtomicUsize::new(0),
            held: AtomicUsize::new(0),
            repairs: Mutex::default(),
            unit: Mutex::default(),
            tolerance: Mutex::default(),
            warnings: Mutex::default(),
            is_for_agent,
            staged: Mutex::default(),
        }
    }

    pub(crate) fn finish(self) -> Result<(), Failure> {
        lock(&self.staged).take().map_or(Ok(()), |file| {
            self.context.check()?;
            file.publish().map_err(unwritable).within("path")
        })
    }

    /// Says that the result may not be what the caller meant. Each warning is given once.
    pub fn warn(&self, code: &'static str, message: impl Display) {
        let warning = Warning { code, message: message.to_string() };
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Those so far.
    pub fn warnings(&self) -> Warnings {
        Warnings { warnings: lock(&self.warnings).clone() }
    }

    pub(crate) fn count_triangles(&self, count: usize) -> Result<(), Failure> {
        Ok(self.store.limits.check_triangles(add(&self.triangles, count))?)
    }

    /// What has been done to each mesh that asked for repair.
    pub(crate) fn repairs(&self) -> MutexGuard<'_, Vec<Repairs>> {
        lock(&self.repairs)
    }

    /// The unit of its meshes, and so of every length in it.
    pub fn unit(&self) -> Option<Unit> {
        *lock(&self.unit)
    }

    /// For a result whose lengths are in another unit than the meshes are.
    pub fn report_in(&self, unit: Unit) {
        let Some(own) = lock(&self.unit).replace(unit).filter(|&own| own != unit) else { return };
        let converted = own.conversion_to(unit).longest_image_of(&lock(&self.tolerance));
        *lock(&self.tolerance) = converted;
        for repairs in self.repairs().iter_mut() {
            repairs.fillings = repairs.fillings.placed(&own.conversion_to(unit));
            repairs.weld_tolerance =
                repairs.weld_tolerance.take().map(|it| it * own.in_meters() / unit.in_meters());
        }
    }

    pub(crate) fn note_tolerances(&self, meshes: &[Mesh]) {
        let mut greatest = lock(&self.tolerance);
        *greatest = meshes.iter().map(Mesh::tolerance).fold(&*greatest, Ord::max).clone();
    }

    /// That of its meshes, if it is above 0.
    pub(crate) fn tolerance(&self) -> Option<Number> {
        Some(lock(&self.tolerance).clone()).filter(|it| !it.is_zero())
    }

    /// A summary, with what the meshes' tolerance means for it.
    pub fn qualified(&self, summary: String) -> String {
        let Some(tolerance) = self.tolerance() else { return summary };
        let tolerance = Measures(self.unit()).length(&tolerance);
        format!("{summary} The figures are those of the mesh, which lies within {tolerance} of the design.")
    }

    pub(crate) fn hold(&self, bytes: usize) -> Result<(), Failure> {
        Ok(self.context.check_memory(add(&self.held, bytes))?)
    }

    /// The result of `work` for each index below `count`, in order. A long list is shared among the idle CPUs.
    pub fn each<T: Send>(
        &self,
        count: usize,
        work: impl Fn(usize) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        crate::runtime::parallel::map(self.context, count, work)
    }

    /// The same for a few items that each take long.
    pub fn each_slowly<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        crate::runtime::parallel::map_jobs(self.context, items.iter(), work)
    }

    /// Near points are taken together, as they need the same parts of a tree in the processor's cache.
    pub fn each_point<T: Send>(
        &self,
        points: &Vertices,
        work: impl Fn(Point) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let order = along_curve(self.context, points.len(), |index| points.float_point(index as u32));
        let mut results =
            self.each(order.len(), |turn| Ok((order[turn], work(points.point(order[turn]))?)))?;
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Fails once the time is up.
    pub fn check(&self) -> Result<(), Failure> {
        Ok(self.context.check()?)
    }

    /// For work that the result can do without. It leaves time to write that.
    pub fn fifth_of_the_time(&self) -> Context<'a> {
        let spare = self.context.deadline.time_left().map_or(Duration::MAX, |left| left / 2);
        self.context.sooner(spare.min(self.time_limit / 5))
    }

    /// The square root, correctly rounded.
    pub fn root(&self, square: &Number) -> Numeral {
        self.decimal(square.sqrt_to_decimal(self.digits_for_roots()))
    }

    /// A value that the library has rounded already.
    pub fn decimal(&self, text: String) -> Numeral {
        Numeral(Form::Rounded { decimal: text, is_typed: self.defaults.is_typed })
    }

    /// A value that is only known to be close.
    pub fn rounded(&self, number: &Number) -> Numeral {
        self.numeral(number, Some(self.digits_for_roots()))
    }

    /// An angle, which is known to fewer digits than others.
    pub fn degrees(&self, angle: &Number) -> Numeral {
        self.numeral(angle, Some(self.digits_for_roots().min(12)))
    }

    /// A value that the true one does not exceed.
    pub fn upper_bound(&self, number: &Number) -> Numeral {
        self.rounded(&number.rounded_up(self.digits_for_roots()))
    }

    /// A value that the true one is not below.
    pub fn lower_bound(&self, number: &Number) -> Numeral {
        self.rounded(&number.rounded_down(self.digits_for_roots()))
    }

    pub fn number(&self, number: &Number) -> Numeral {
        self.numeral(number, self.significant_digits())
    }

    fn numeral(&self, number: &Number, significant_digits: Option<u8>) -> Numeral {
        Numeral(Form::Pending {
            number: number.clone(),
            significant_digits,
            deadline: self.context.deadline,
            is_typed: self.defaults.is_typed,
        })
    }

    fn significant_digits(&self) -> Option<u8> {
        match self.rounding {
            Rounding::Never => None,
            Rounding::Always(digits) => Some(digits),
            Rounding::OnceAFileIsRead(digits) => self.has_read_file.load(Relaxed).then_some(digits),
        }
    }

    pub fn numbers<const N: usize>(&self, numbers: &[Number; N]) -> [Numeral; N] {
        numbers.each_ref().map(|number| self.number(number))
    }

    /// The significant digits for a value that cannot be written exactly.
    pub fn digits_for_roots(&self) -> u8 {
        self.significant_digits().unwrap_or(17)
    }

    /// Writes one item of a list that could outgrow the request, so that a result which is too large is refused
    /// before its memory is spent.
    pub fn write<T: Serialize>(&self, item: &T) -> Result<Written<T>, Failure> {
        // Only a `Numeral` can fail, and only for lack of time.
        let json = to_raw_value(item).map_err(|_| Failure::time_limit())?;
        if add(&self.written, size::escaped(json.get())) > self.room {
            return Err(Failure::result_too_large());
        }
        Ok(Written { json, kind: PhantomData })
    }

    pub(crate) fn room_left(&self) -> usize {
        self.room.saturating_sub(self.written.load(Relaxed))
    }

    /// Sorts, unless time runs out.
    pub fn sort_by_key<K: Ord, T>(&self, items: Vec<(K, T)>) -> Result<Vec<T>, Failure> {
        Ok(sorted_by_key(self.context, items)?)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Warnings {
    /// Reasons to doubt the result, if there are any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
struct Warning {
    /// One word for its kind.
    code: &'static str,
    /// What it means, and what to do.
    message: String,
}

// A `T` as JSON text. A doc comment here would end up in the schemas.
#[derive(Serialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(bound = "T: JsonSchema")]
pub struct Written<T> {
    #[schemars(with = "T")]
    json: Box<RawValue>,
    #[serde(skip)]
    kind: PhantomData<T>,
}

impl<T> Clone for Written<T> {
    fn clone(&self) -> Self {
        Self { json: self.json.clone(), kind: PhantomData }
    }
}
