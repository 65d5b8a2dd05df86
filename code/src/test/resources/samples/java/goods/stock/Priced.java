package goods.stock;

public interface Priced {
  int price();
}
