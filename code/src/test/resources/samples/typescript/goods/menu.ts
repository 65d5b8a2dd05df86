export class Item {
  weigh(): number {
    return 0;
  }
}
