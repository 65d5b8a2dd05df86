export * from "./stock";
export { Item as Article } from "./stock";
export * as menu from "./menu";
