pub mod crowd;
pub mod export;
pub mod messages_api;
pub mod office;
pub mod relay;
pub mod replay;
pub mod team;
pub mod window;
