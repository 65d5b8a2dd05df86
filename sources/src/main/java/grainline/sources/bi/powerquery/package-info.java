/** Power Query's language M, evaluated for where its rows and columns come from. Nothing is run. */
package grainline.sources.bi.powerquery;
