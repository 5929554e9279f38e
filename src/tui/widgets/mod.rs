//! Parts that several screens are made of. None of them knows of a board.

mod card;
mod chart;
mod confetti;
mod figure;
mod footer;
mod layout;
mod page;
mod popup;
mod question;
mod selection;
mod typing;

pub use card::Card;
pub use chart::{Bar, draw_chart};
pub use confetti::Confetti;
pub use figure::{Stat, StatLayout};
pub use footer::draw_footer;
pub use layout::{centred, in_line, padded, split_bottom, split_top};
pub use page::{Tab, draw_page, draw_titled_page, list_and_details};
pub use popup::{Popup, Reaction};
pub use question::Question;
pub use selection::{Jump, Selection};
pub use typing::Edit;
