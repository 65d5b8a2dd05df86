/**
 * The entry point of SQL analysis: text and a catalog in, lineage, grain and findings out. No I/O.
 */
package grainline.sql;
