pub mod menu;
mod stock;

pub use stock::*;
pub use stock::Item as Article;
