use goods::{menu, Article as Ware, Priced};

pub trait Taxed: Priced {}

pub struct Cart {
    pub first: Ware,
}

pub fn pick(cart: Cart) -> Ware {
    cart.first
}

pub fn load(cart: Cart) -> u32 {
    pick(cart).weigh()
}

pub fn choose(entry: menu::Item) -> u32 {
    entry.weigh()
}

pub fn vague(carts: Vec<Cart>) -> u32 {
    carts.into_iter().map(pick).fold(0, |sum, each| sum + each.weigh())
}
