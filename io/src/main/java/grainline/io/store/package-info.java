/** The life cycle of a SQLite store that can be derived again. */
package grainline.io.store;
