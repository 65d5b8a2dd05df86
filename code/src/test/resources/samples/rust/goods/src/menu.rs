pub struct Item;

impl Item {
    pub fn weigh(&self) -> u32 {
        0
    }
}
