//! Counterfoil's rules. Nothing here does I/O, reads a clock, draws a random number or awaits.
//!
//! The modules are layers, lowest first. Each imports only those that are declared above it.

pub mod journal;

pub mod workspace;

pub mod actions;

pub mod events;

pub mod briefs;

pub mod letter;

pub mod batch;

pub mod case;

pub mod rules;

pub mod decide;

pub mod playbook;

pub mod view;

pub mod replay;
