pub trait Priced {
    fn price(&self) -> u32;
}

/// Something on a warehouse shelf.
pub struct Item {
    cents: u32,
}

impl Item {
    pub fn weigh(&self) -> u32 {
        1
    }

    fn markup(&self) -> u32 {
        2
    }
}

impl Priced for Item {
    fn price(&self) -> u32 {
        self.cents + self.markup()
    }
}
