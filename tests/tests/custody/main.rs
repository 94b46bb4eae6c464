//! Erasure, backup and restore, through the real binary.

mod backup;
mod erasure;
mod lost_disk;
mod moving;
mod restoring;
mod traces;
mod upgrading;
