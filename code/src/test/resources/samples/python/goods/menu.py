class Item:
    def weigh(self) -> int:
        return 0
