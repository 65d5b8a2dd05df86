package goods.menu;

public class Item {
  public int weigh() {
    return 0;
  }
}
