//! Disjoint sets of indices: union-find, with path halving.

pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub(crate) fn singletons(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The lowest member of the set that `member` is in.
    pub(crate) fn lowest(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            let grandparent = self.parents[parent as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let a = self.lowest(a);
        let b = self.lowest(b);
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
