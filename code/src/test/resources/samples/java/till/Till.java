package till;

import goods.stock.*;
import java.util.List;

class Till {
  interface Taxed extends Priced {}

  record Cart(Item first) {}

  static Item pick(Cart cart) {
    return cart.first();
  }

  static int load(Cart cart) {
    return pick(cart).weigh();
  }

  static int choose(goods.menu.Item entry) {
    return entry.weigh();
  }

  static int vague(List<Cart> carts) {
    return carts.stream().map(Till::pick).mapToInt(each -> each.weigh()).sum();
  }
}
