import { Article as Ware, menu, Priced } from "@goods";

export interface Taxed extends Priced {}

export interface Cart {
  first: Ware;
}

export function pick(cart: Cart): Ware {
  return cart.first;
}

export const load = (cart: Cart): number => pick(cart).weigh();

export function choose(entry: menu.Item): number {
  return entry.weigh();
}

export function vague(carts: Cart[]): number {
  return carts.map(pick).reduce((sum, each) => sum + each.weigh(), 0);
}
