//! The library, used as another program uses it.

mod designing;
mod first_release;
mod front_ends;
mod hosts;
mod reference;
