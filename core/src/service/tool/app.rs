//! A function with its settings and its store of meshes: what every host runs.

use std::time::Duration;

use super::call::Limits;
use super::settings::Settings;
use super::size;
use crate::service::Function;
use crate::service::source::Store;
use crate::{Context, Deadline};

pub(crate) struct App {
    pub(crate) function: Function,
    pub(crate) settings: Settings,
    pub(crate) store: Store,
}

impl App {
    /// How much more the page may send and receive on loopback: the largest file, in base64.
    pub(crate) fn room_for_dropped_files(&self) -> usize {
        (self.store.limits.bytes / 3 + 1).saturating_mul(4)
    }

    /// The limits of a call that starts now, on a host that may have less time left than the setting.
    pub(crate) fn limits(&self, time_left: Option<Duration>) -> Limits<'_> {
        self.limits_with_room(time_left, 0)
    }

    /// The same, with `more` bytes for its result and its work.
    pub(crate) fn limits_with_room(&self, time_left: Option<Duration>, more: usize) -> Limits<'_> {
        let Settings { time_limit, max_result_bytes, max_request_bytes, .. } = self.settings;
        let time = time_left.map_or(time_limit, |left| left.min(time_limit));
        // Ordinary numbers take about their own length to work on, and files get room of their own.
        let work_bytes = max_request_bytes
            .saturating_mul(16)
            .max(96 << 20)
            .saturating_add(self.store.room_for_files().max(more));
        Limits {
            context: Context::from(Deadline::after(time)).with_memory(work_bytes),
            time_limit: time,
            room: max_result_bytes.saturating_add(more).saturating_sub(size::ENVELOPE),
            store: &self.store,
            is_for_agent: false,
            defaults: self.function.defaults,
        }
    }
}
