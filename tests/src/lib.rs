pub mod messages_api;
pub mod office;
