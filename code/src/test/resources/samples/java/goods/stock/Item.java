package goods.stock;

/** Something on a warehouse shelf. */
public class Item implements Priced {
  int cents;

  public int weigh() {
    return 1;
  }

  private int markup() {
    return 2;
  }

  @Override
  public int price() {
    return cents + markup();
  }
}
