//! Parts that several screens are made of. None of them knows about boards.

mod card;
mod confetti;
mod dialog;
mod input;
mod page;
mod stats;

pub use card::Card;
pub use confetti::Confetti;
pub use dialog::{Popup, Question, Reaction};
pub use input::{Edit, Jump, Selection};
pub use page::{Tab, draw_footer, draw_page, draw_titled_page, list_and_details};
pub use stats::{Bar, Stat, StatLayout, draw_chart};
