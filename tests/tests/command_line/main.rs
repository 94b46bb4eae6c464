//! The `counterfoil` command, as people and scripts use it.

mod guidance;
mod keyring;
mod links;
mod people;
mod practice;
mod reference;
mod replies;
mod workspace;
