//! The system's own generator.

use counterfoil_ports::Random;

pub(crate) struct SystemRandom;

impl Random for SystemRandom {
    /// A version 4 UUID fixes a few of its middle bits.
    fn draw(&self) -> u128 {
        uuid::Uuid::new_v4().as_u128()
    }
}
