export interface Priced {
  price(): number;
}

/** Something on a warehouse shelf. */
export class Item implements Priced {
  cents = 0;

  weigh(): number {
    return 1;
  }

  private markup(): number {
    return 2;
  }

  price(): number {
    return this.cents + this.markup();
  }
}
