class Priced:
    def price(self) -> int:
        raise NotImplementedError


class Item(Priced):
    """Something on a warehouse shelf."""

    cents: int

    def weigh(self) -> int:
        return 1

    def _markup(self) -> int:
        return 2

    def price(self) -> int:
        return self.cents + self._markup()
