use clap::Args;
use warpscope::examples::{EXAMPLES, Example};
use warpscope::format::Align::Left;
use warpscope::format::table;

use crate::error::Error;
use crate::output::print;

#[derive(Args)]
pub struct Examples {
    /// The example to print, as a scenario file
    id: Option<String>,
}

impl Examples {
    pub fn execute(self) -> Result<(), Error> {
        match self.id {
            Some(id) => print(Example::find(&id).map_err(Error::BadFlag)?.text()),
            None => {
                let rows = EXAMPLES.iter().map(|example| [example.id.to_owned(), example.file().question]);
                print(&table([("ID", Left), ("Question", Left)], rows))
            }
        }
    }
}
