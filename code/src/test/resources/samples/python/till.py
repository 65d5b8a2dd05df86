from goods import Article as Ware
from goods import Priced, menu


class Taxed(Priced):
    pass


class Cart:
    first: Ware


def pick(cart: Cart) -> Ware:
    return cart.first


def load(cart: Cart) -> int:
    return pick(cart).weigh()


def choose(entry: "menu.Item") -> int:
    return entry.weigh()


def vague(carts: list[Cart]) -> int:
    return sum(each.weigh() for each in [pick(cart) for cart in carts])
