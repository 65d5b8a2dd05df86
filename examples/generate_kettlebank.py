"""Writes Kettlebank's raw data. The same seed always gives the same files.

Usage: python3 examples/generate_kettlebank.py [FOLDER]
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import TypeVar

SEED = 11
FIRST_DAY = date(2025, 1, 1)
DAYS = 181
MEMBERS = 160
SESSIONS = 90
CLUBS = [
    ("ASH", "Ashgrove", "N", "O", 5200),
    ("BRK", "Brookside", "N", "O", 4100),
    ("CAN", "Canal Street", "S", "O", 6900),
    ("DEL", "Delph Road", "S", "F", 3300),
    ("ELM", "Elmfield", "N", "F", 2800),
    ("FOR", "Forge Lane", "S", "O", 4700),
]
FEES = {"BAS": 2400, "PLS": 3900, "OFP": 1800, "CMP": 0}

Tables = dict[str, list[dict[str, object]]]
T = TypeVar("T")


class Chain:
    """Simulates half a year of a chain of gyms."""

    def __init__(self) -> None:
        # Only random() gives the same numbers in every Python version, so all else is built on it.
        self.random = random.Random(SEED).random
        self.tables: Tables = defaultdict(list)

    def below(self, bound: int) -> int:
        return int(self.random() * bound)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def day(self) -> date:
        return FIRST_DAY + timedelta(self.below(DAYS))

    def add(self, table: str, **row: object) -> int:
        number = len(self.tables[table]) + 1
        self.tables[table].append({"id": number, **row})
        return number

    def club(self, code: str, name: str, region: str, owner: str, rent: int) -> None:
        self.add("clb", cd=code, nm=name, rgn=region, own=owner, rent=rent)
        self.add("clb_hist", cd=code, tier=1, eff_from="2024-01-01", eff_to="2025-03-31")
        self.add("clb_hist", cd=code, tier=self.pick([1, 2, 3]), eff_from="2025-04-01", eff_to="")

    def member(self) -> None:
        club = self.pick(CLUBS)[0]
        joined = FIRST_DAY + timedelta(self.below(400) - 280)
        member = self.add(
            "mbr",
            clb=club,
            typ=self.pick([1] * 14 + [2, 2, 9]),
            st=self.pick("AAAAAAFXX"),
            joined=joined,
            src=self.pick(["W", "W", "R", "D", "C"]),
            ref_id=self.below(MEMBERS) + 1 if self.random() < 0.25 else "",
        )
        plan = self.pick(["BAS", "BAS", "BAS", "PLS", "PLS", "OFP", "CMP"])
        for month in range(1, 7):
            if date(2025, month, 1) >= joined and self.random() < 0.85:
                self.add("sub", mbr=member, mth=date(2025, month, 1), pln=plan, fee=FEES[plan])
                self.invoice(member, club, date(2025, month, 2), "M", FEES[plan])
        for _ in range(self.below(3)):
            self.invoice(member, club, self.day(), self.pick("JPP"), 1000 + 500 * self.below(8))
        for _ in range(self.below(9)):
            self.visit(member, club if self.random() < 0.8 else self.pick(CLUBS)[0])
        for _ in range(self.below(4)):
            self.add("wlt", mbr=member, dt=self.day(), amt=self.pick([2000, 1000, 500, -300, -450]))

    def invoice(self, member: int, club: str, day: date, kind: str, net: int) -> None:
        if net == 0:
            return
        state = self.pick([1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4])
        gross = net + net // 5
        invoice = self.add("inv", mbr=member, clb=club, dt=day, k=kind, st=state, amt=gross)
        method = self.pick(["DD", "DD", "CC", "CA"])
        if state in (2, 3) and self.random() < 0.2:
            self.add("pay", inv=invoice, dt=day, mth=method, st="F", amt=gross)
        if state == 3:
            paid = day + timedelta(self.below(12))
            self.add("pay", inv=invoice, dt=paid, mth=method, st="S", amt=gross)
            if self.random() < 0.07:
                self.add("pay", inv=invoice, dt=paid, mth=method, st="R", amt=gross // 2)

    def visit(self, member: int, club: str) -> None:
        day, hour = self.day(), 6 + self.below(12)
        for later in range(1 + (self.random() < 0.2)):
            moment = f"{day} {hour + 4 * later:02}"
            result = self.pick("GGGGGGGD")
            self.add("swp", mbr=member, clb=club, ts=f"{moment}:05:00", dir="I", res=result)
            if result == "G":
                self.add("swp", mbr=member, clb=club, ts=f"{moment}:55:00", dir="O", res="G")

    def session(self) -> None:
        session = self.add(
            "ses",
            clb=self.pick(CLUBS)[0],
            dt=self.day(),
            dsc=self.pick(["YG", "SP", "HI", "BX"]),
            cap=self.pick([8, 10, 12]),
            dur=self.pick([1800, 2700, 3600]),
            cxl=self.pick([0] * 7 + [1]),
        )
        for member in sorted({self.below(MEMBERS) + 1 for _ in range(1 + self.below(8))}):
            self.add("bkg", ses=session, mbr=member, st=self.pick("AAAAANCW"))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "kettlebank/raw"
    chain = Chain()
    for club in CLUBS:
        chain.club(*club)
    for _ in range(MEMBERS):
        chain.member()
    for _ in range(SESSIONS):
        chain.session()
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in chain.tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
