//! The `counterfoil` command, as people and scripts use it.

mod finishing;
mod first_key;
mod guidance;
mod keyring;
mod languages;
mod links;
mod people;
mod practice;
mod reference;
mod replies;
mod workspace;
