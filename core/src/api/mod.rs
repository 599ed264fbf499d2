//! The public face of the library. The work is done in the rooms before this one.

mod mesh;
