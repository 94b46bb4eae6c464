//! Counterfoil's rules. Nothing here does I/O, reads a clock, draws a random number or awaits.

pub mod batch;
pub mod bulk;
pub mod case;
pub mod journal;
pub mod playbook;
pub mod policy;
pub mod replay;
pub mod review;
pub mod run;
pub mod view;
pub mod workspace;
pub mod writes;
