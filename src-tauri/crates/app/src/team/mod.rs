//! Teams. A team's desk reads nothing until someone has signed in, and each person then has a desk
//! of their own, connected as themselves.

mod founding;
mod guesses;
mod joining;
mod status;

pub use founding::{create, move_to_team};
pub use joining::join;
pub(crate) use joining::sign_in_as_member;
pub use status::{TeamView, bind_account, status};
