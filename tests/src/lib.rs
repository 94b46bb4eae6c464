pub mod messages_api;
pub mod office;
pub mod relay;
pub mod window;
