//! Prepared files, least recently used out first.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use lru::LruCache;

use super::roots::Location;
use crate::MeshFormat;
use crate::mesh_file::ReadOptions;
use crate::runtime::lock::lock;

/// A file, how it was read, and into what.
pub(super) type Key = (Location, MeshFormat, ReadOptions, TypeId);

pub(super) struct Entry {
    pub(super) version: String,
    /// The other files that went into it, like a glTF file's buffers, with their versions.
    pub(super) others: Vec<(Location, String)>,
    pub(super) value: Arc<dyn Any + Send + Sync>,
}

pub(super) struct Cache {
    most_bytes: usize,
    state: Mutex<State>,
}

struct State {
    entries: LruCache<Key, (Entry, usize)>,
    bytes: usize,
    turns: HashMap<Key, Weak<Mutex<()>>>,
}

impl Cache {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self {
            most_bytes,
            state: Mutex::new(State { entries: LruCache::unbounded(), bytes: 0, turns: HashMap::new() }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// The lock to hold while working on this key.
    pub(super) fn turn(&self, key: &Key) -> Arc<Mutex<()>> {
        let turns = &mut self.state().turns;
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(key).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(key.clone(), Arc::downgrade(&turn));
        turn
    }

    /// Removes an entry. It is put back once it has been checked, so a file that has gone leaves nothing behind.
    pub(super) fn take(&self, key: &Key) -> Option<Entry> {
        let mut state = self.state();
        let (entry, bytes) = state.entries.pop(key)?;
        state.bytes -= bytes;
        Some(entry)
    }

    pub(super) fn put(&self, key: Key, entry: Entry, bytes: usize) {
        if bytes > self.most_bytes {
            return;
        }
        let mut state = self.state();
        while state.bytes + bytes > self.most_bytes
            && let Some((_, (_, freed))) = state.entries.pop_lru()
        {
            state.bytes -= freed;
        }
        state.bytes += bytes;
        state.entries.put(key, (entry, bytes));
    }
}
